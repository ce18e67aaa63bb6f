"""Small designs of any task and feature, put together from parts."""

import texture_observer as tob

FEATURES = {
    "size": {"bounds": [8, 40]},
    "orientation": {"period": 180},
    "hue": {"period": 360},
    "shape": {"range": [0, 1]},
    "color": {"range": [0, 1]},
    "number": {"range": [0, 100]},
}
ITEMS = {
    "size": {"kind": "disc"},
    "orientation": {"kind": "grating", "size": 30, "wavelength": 10, "show_reference": False},
    "hue": {"kind": "hue", "size": 30},
    "color": {"kind": "superellipse", "size": 30, "judge": "color"},
    "shape": {"kind": "superellipse", "size": 30, "judge": "shape"},
}
SCALES = {  # a middle value, a step on the feature's scale, and an SD
    "size": (20, 0.2, 3),
    "orientation": (85, 8, 12),  # where the circle is cut for writing it down
    "hue": (170, 12, 20),
    "color": (0.5, 0.06, 0.1),
    "shape": (0.5, 0.06, 0.1),
    "number": (50, 5, 10),
}
TASKS = ("comparison", "ensemble", "probe", "adjustment")


def task_table(task, feature):
    middle, step, sd = SCALES[feature]
    levels = [step * i for i in (-2, -1, -0.5, 0.5, 1, 2)]
    one = {"count": [4, 6], "sds": [sd], "trials": 96}
    return (
        FEATURES[feature]
        | {
            "comparison": {
                "set_sizes": [[4, 4], [4, 6], [6, 4]],
                "larger": middle * 1.1,
                "levels": levels,
                "sd": sd,
                "draws": 5,
            },
            "ensemble": one | {"boundary": middle, "means": levels, "standardize": True},
            "adjustment": one | {"means": [middle - sd, middle + sd], "rove": sd},
            "probe": one | {"means": [middle - sd, middle + sd], "rove": sd / 2, "levels": levels},
        }[task]
    )


def design_of(task, feature, **changes):
    """`changes` are to the task's table."""
    tables = {"format": 1, "name": f"{feature}-{task}", task: task_table(task, feature) | changes}
    tables["parameters"] = {"count_weight": 0.05}  # more, and every set would look above a probe
    if feature in ITEMS:
        tables |= {
            "display": {"width": 128, "height": 128, "background": 0.5, "gamma": "sRGB"},
            "layout": {"kind": "grid", "rows": 3, "columns": 3, "cell": 42},
            "items": ITEMS[feature],
            "pooling": {"size": 64},
            "texture": {"scales": 2, "neighborhood": 5},
            "training": {"sets": 2},
            "network": {"model": "microsoft/resnet-18", "layer": 2},
        }
    return tob.Design.parse(tables, "test")
