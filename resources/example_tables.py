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


def loans() -> pd.DataFrame:
    random, count = np.random.default_rng(3), 200
    income = random.lognormal(10.6, 0.4, count).round(-2)
    amount = (income * random.uniform(0.1, 0.9, count)).round(-2)
    years = random.gamma(2, 4, count).round(1)
    risk = 5 * amount / income - 0.15 * years + random.normal(0, 0.8, count)
    return pd.DataFrame(
        {
            "loan_id": np.arange(1, count + 1),
            "age": (21 + years + random.integers(0, 25, count)).astype(int),
            "income": np.where(random.random(count) < 0.06, np.nan, income),
            "amount": amount,
            "years_employed": np.where(random.random(count) < 0.04, np.nan, years),
            "repaid": np.where(risk < 2, "yes", "no"),
        }
    )


def survey() -> pd.DataFrame:
    random, count = np.random.default_rng(4), 140
    site = random.choice(["North", "South"], count)
    mood = random.normal(0, 1, count) + 0.4 * (site == "South")
    directions = {"cheerful": 1, "calm": 1, "worried": -1, "rested": 1, "interested": 1}
    items = {
        name: (3 + direction * 0.9 * mood + random.normal(0, 0.7, count)).round().clip(1, 5)
        for name, direction in directions.items()
    }
    return pd.DataFrame({"respondent": np.arange(1, count + 1), "site": site, **items})


def towns() -> pd.DataFrame:
    random = np.random.default_rng(5)
    starts, ends = ("Alder", "Birch", "Elm", "Hazel", "Rowan"), ("by", "ford", "mouth", "wick")
    names = [start + end for start in starts for end in ends]
    wealth = random.normal(0, 1, len(names))

    def indicator(mean: float, sd: float, places: int) -> np.ndarray:
        return (mean + sd * (0.7 * wealth + random.normal(0, 0.7, len(names)))).round(places)

    return pd.DataFrame(
        {
            "town": names,
            "income": indicator(31_000, 5000, -2),
            "life_expectancy": indicator(80, 2, 1),
            "years_of_school": indicator(12, 1.2, 1),
            "unemployment": indicator(7, -2, 1),
        }
    )


def metabolites() -> pd.DataFrame:
    random, count = np.random.default_rng(6), 24
    names = [f"metabolite_{number:02}" for number in range(1, 31)]
    is_treated = np.arange(count) >= count // 2
    logs = random.normal(4, 1.1, len(names)) + random.normal(0, 0.3, (count, len(names)))
    logs[is_treated, :6] += 0.7
    dilutions = random.lognormal(0, 0.6, (count, 1))
    amounts = pd.DataFrame((np.exp(logs) * dilutions).round(1), columns=names)
    labels = {
        "sample": [f"S{number:02}" for number in range(1, count + 1)],
        "group": np.where(is_treated, "treated", "control"),
    }
    return pd.concat([pd.DataFrame(labels), amounts.mask(amounts < 6)], axis=1)


def plates() -> pd.DataFrame:
    random = np.random.default_rng(7)
    viability = {"blank": 0, "control": 1, "low dose": 0.85, "middle dose": 0.5, "high dose": 0.15}
    wells = [
        (f"Plate {plate}", f"{line}{place}", kind, background + gain * share)
        for plate, background, gain in ((1, 0.05, 1.2), (2, 0.09, 0.8), (3, 0.04, 1.6))
        for line, (kind, share) in zip("ABCDE", viability.items(), strict=True)
        for place in range(1, 7)
    ]
    table = pd.DataFrame(wells, columns=["plate", "well", "type", "absorbance"])
    return table.assign(absorbance=(table.absorbance * random.normal(1, 0.05, len(table))).round(3))


def prices() -> pd.DataFrame:
    random, months = np.random.default_rng(8), pd.period_range("2021-01", periods=48, freq="M")
    goods = {"bread": (2.4, 0.006), "rent": (850, 0.003), "laptop": (1200, -0.004)}
    series = {
        name: (start * np.exp(random.normal(trend, 0.012, len(months)).cumsum())).round(2)
        for name, (start, trend) in goods.items()
    }
    return pd.DataFrame({"month": months.astype(str), **series})
