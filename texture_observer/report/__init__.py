"""Results to figures, tables and HTML. No number is computed here."""

from .document import conclusions, notes, summary_tables
from .output import check_result_folder, write_result
from .separation import separation_text
from .statistics_files import check_statistics_path, write_statistics
from .stimuli import write_stimuli
from .synthesis_file import check_image_path, synthesis_table, write_synthesis

__all__ = [
    "check_image_path",
    "check_result_folder",
    "check_statistics_path",
    "conclusions",
    "notes",
    "separation_text",
    "summary_tables",
    "synthesis_table",
    "write_result",
    "write_statistics",
    "write_stimuli",
    "write_synthesis",
]
