"""Standings as docs/spec/ranking-method.md defines them, with no code of Roost's."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from itertools import permutations

import numpy as np
from scipy.optimize import root
from scipy.special import expit

K = 400 / np.log(10)
Z = 1.959963984540054


def figures(events, seats):
    """Return each seat's moves, timeouts and thinking time in a game."""

    def millis(since, until):
        elapsed = datetime.fromisoformat(until) - datetime.fromisoformat(since)
        return elapsed // timedelta(milliseconds=1)

    found = [{"moves": 0, "timeouts": 0, "thinking_ms": 0} for _ in range(seats)]
    for event in events:
        data = event["data"]
        if event["type"] == "awaited":
            awaited, lost = event["at"], 0
        elif event["type"] == "extended":
            lost += millis(data["since"], data["until"])
        elif event["type"] == "moved" and data["by"] != "absence":
            found[data["seat"]]["timeouts" if data["by"] == "timeout" else "moves"] += 1
            found[data["seat"]]["thinking_ms"] += millis(awaited, event["at"]) - lost
    return found


def results(records):
    """Return the counted games, each as ranks by row, and each row's totals."""
    spelled = {record["listed_as"]: record["name"] for record in records if "listed_as" in record}
    row_of, tables, counted, totals = {}, {}, {}, defaultdict(Counter)

    def rows(names):
        return [row_of.get(name, spelled.get(name, name)) for name in names]

    for record in records:
        kind, game = record["type"], record.get("game")
        if kind == "entered":
            version = f"@{record['version']}" if "version" in record else ""
            row_of[record["name"]] = record["name"] + version
        if kind in ("paired", "forfeited"):
            absent = [name for name in record.get("fixture", []) if name not in record["seats"]]
            tables[game] = rows(record["seats"]), rows(absent)
        if kind in ("forfeited", "rated", "voided") and game in tables:
            seats, absent = tables.pop(game)
            for row in absent + [seats[seat] for seat in record.get("left", [])]:
                totals[row]["forfeits"] += 1
            for row, own in zip(seats, record.get("figures", []), strict=False):
                totals[row].update(own)
            if seats:
                ranks = record.get("ranks", [1] * len(seats)) + [len(seats) + 1] * len(absent)
                counted[game] = dict(zip(seats + absent, ranks, strict=True))
        if kind == "voided":
            counted.pop(game, None)
    return list(counted.values()), totals


def scores(games):
    """Yield each row, each of its opponents, and its score."""
    for ranks in games:
        for one, other in permutations(ranks, 2):
            yield one, other, (1 + np.sign(ranks[other] - ranks[one])) / 2


def laplacian(weights):
    return np.diag(weights.sum(axis=1)) - weights


def fit(names, deals):
    """Return the strengths and their covariance."""
    m, index = len(names), {name: number for number, name in enumerate(names)}
    scored = [[(index[i], index[j], s) for i, j, s in scores(deal)] for deal in deals]
    w = 1 / (2 * (m - 1))
    wins = w * (1 - np.eye(m))
    for deal in scored:
        for i, j, s in deal:
            wins[i, j] += s

    def chances(theta):
        return expit(theta[:, None] - theta[None, :])

    def gradient(theta):
        return (wins - (wins + wins.T) * chances(theta)).sum(axis=1) - theta.sum()

    theta = root(gradient, np.zeros(m), method="lm", tol=1e-14).x
    p = chances(theta)
    u, n = np.zeros((len(deals), m)), np.zeros(m)
    for d, deal in enumerate(scored):
        n[list({i for i, _, _ in deal})] += 1
        for i, j, s in deal:
            u[d, i] += s - p[i, j]
    inverse = np.linalg.pinv(laplacian((wins + wins.T) * p * p.T), 1e-10)
    v, f = laplacian(w * (p**2 + p.T**2)) + u.T @ u, np.diag(np.sqrt(1 + 3 / n))
    return theta, inverse @ f @ v @ f @ inverse


def ranking(deals):
    """Return the rated rows in order, the leader, and whether its lead is significant."""
    games = [ranks for deal in deals for ranks in deal]
    names = sorted({name for ranks in games for name in ranks})
    theta, c = fit(names, deals)

    def row(i):
        own, error = [ranks for ranks in games if names[i] in ranks], Z * np.sqrt(c[i, i])
        shares = (1 / list(ranks.values()).count(1) for ranks in own if ranks[names[i]] == 1)
        return {
            "name": names[i],
            "elo": round(K * theta[i]),
            "elo_interval": [round(K * (theta[i] - error)), round(K * (theta[i] + error))],
            "games": len(own),
            "wins": round(sum(shares), 6),
        }

    def z(a, b):
        return 2 * np.sinh((theta[a] - theta[b]) / 2) / np.sqrt(c[a, a] + c[b, b] - 2 * c[a, b])

    a, *others = sorted(range(len(names)), key=lambda i: (-round(K * theta[i], 3), names[i]))
    leader = names[a] if K * (theta[a] - theta[others[0]]) >= 0.001 else None
    return list(map(row, [a, *others])), leader, bool(leader) and all(z(a, b) > Z for b in others)


def head_to_head(games):
    met = defaultdict(list)
    for one, other, score in scores(games):
        met[one, other].append(score)
    for (one, other), scored in sorted(met.items()):
        x, n = float(sum(scored)), len(scored)
        spread = Z * (x * (n - x) / n + Z**2 / 4) ** 0.5
        low, high = (round((x + Z**2 / 2 + each) / (n + Z**2), 4) for each in (-spread, spread))
        pair = {"name": one, "opponent": other, "games": n}
        yield {**pair, "score": round(x / n, 4), "low": low, "high": high}
