"""Cain & Cain's result at default settings, over ten seeds.

python -m scripts.validation.seeds
"""

import pandas as pd

import texture_observer as tob

if __name__ == "__main__":
    results = [tob.run(tob.load_design("cain2018", {"seed": seed})) for seed in range(10)]
    shifts = pd.concat(result["shifts"] for result in results).groupby("source", sort=False)
    print(
        shifts["shift"]
        .agg(["mean", "min", "max"])
        .join(shifts.agg({"low": "min", "high": "max", "method": set}))
        .round(3)
    )
    answers = [
        r["predictions"].pivot(index="trial", columns="observer", values="probability")
        for r in results
    ]
    agreement = [(p["texture-full"] == p["texture-cov"]).mean() for p in answers]
    print(f"cov agrees with full on {min(agreement):.1%} to {max(agreement):.1%} of trials")
