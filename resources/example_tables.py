"""The examples' rows."""

import numpy as np
import pandas as pd


def wine() -> pd.DataFrame:
    from sklearn.datasets import load_wine

    wine = load_wine(as_frame=True)
    return pd.DataFrame(wine.data.assign(cultivar=np.array(["A", "B", "C"])[wine.target]))


def house_prices() -> pd.DataFrame:
    random, count = np.random.default_rng(1), 150
    area = random.lognormal(4.75, 0.33, count).round()
    bedrooms = (area / 38 + random.normal(0, 0.6, count)).round().clip(1, 7)
    age = random.integers(0, 80, count)
    district = random.choice(["Centre", "Suburb", "Village"], count, p=[0.3, 0.45, 0.25])
    premium = np.select([district == "Centre", district == "Suburb"], [70_000, 25_000])
    price = 60_000 + 2100 * area + 9000 * bedrooms - 650 * age + premium
    return pd.DataFrame(
        {
            "house_id": np.arange(1, count + 1),
            "district": district,
            "area_m2": area.astype(int),
            "bedrooms": bedrooms.astype(int),
            "age_years": age,
            "price": (price + random.normal(0, 22_000, count)).round(-3).astype(int),
        }
    )


def salaries() -> pd.DataFrame:
    random, count = np.random.default_rng(2), 120
    age = random.integers(22, 65, count)
    experience = ((age - 21) * random.uniform(0.4, 1, count)).round(1)
    salary = 38_000 + 500 * experience + random.normal(0, 6000, count)
    salary[[17, 58, 96]] = 165_000, 210_000, 290_000
    return pd.DataFrame(
        {
            "employee": [f"{number:04}" for number in range(1, count + 1)],
            "team": random.choice(["Design", "Sales", "Support"], count),
            "salary": salary.round(-2).astype(int),
            "age": age,
            "experience_years": experience,
        }
    )
