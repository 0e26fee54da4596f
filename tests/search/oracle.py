"""A brute-force matcher that shares no code with the real one, and random patterns to try it on.

A pattern here is its text and a function that lists every way of matching. Each relation is a test on two nodes.
"""

import re

from psyparse.treebank import Tree

LABELS = ["NP", "NP-SBJ", "NP-1", "VP", "S", "PP-1", "NN", "DT", "CC", "a", "b", "b-1"]


class Point:
    def __init__(self, label, parent):
        self.label, self.parent, self.children, self.roles = label, parent, [], set()
        self.above = [parent, *parent.above] if parent else []
        if parent:
            parent.children.append(self)


def points(tree):
    """All nodes in preorder, words too, each with its span of leaves."""
    found, leaves = [], []

    def add(node, parent):
        point = Point(node.label, parent)
        point.start, point.everything, point.is_word = len(leaves), found, False
        found.append(point)
        for child in node.children:
            add(child, point)
        if node.word:
            add(Tree(node.word), point).is_word = True
        if not point.children:
            leaves.append(point)
        point.stop = len(leaves)
        return point

    add(tree, None)
    return found


def random_tree(rng, depth=4):
    if depth == 0 or (depth < 4 and rng.random() < 0.35):
        return Tree(rng.choice(["NN", "DT", "CC"]), (), rng.choice(["a", "b", "b-1"]))
    return Tree(rng.choice(LABELS[:6]), tuple(random_tree(rng, depth - 1) for _ in range(rng.randint(1, 3))))


def basic(label):
    return label.split("-")[0] or label


def head(point):
    """Collins's rules, for the labels above."""
    children = point.children
    rules = {
        "NP": [(-1, "NN"), (1, "NP")],
        "VP": [(1, "VP"), (1, "NN"), (1, "NP")],
        "S": [(1, "VP"), (1, "S"), (1, "NP")],
    }
    for direction, label in rules.get(basic(point.label), []):
        for child in children[::direction]:
            if basic(child.label) == label:
                at = children.index(child)
                return children[at - 2] if at >= 2 and children[at - 1].label == "CC" else child
    return children[-1 if basic(point.label) in ("NP", "PP") else 0]


def chain(step):
    """Downward, by one step or more."""

    def holds(a, b):
        return any(step(a, child) and (child is b or holds(child, b)) for child in a.children)

    return holds


def nth(items, number, item):
    return len(items) >= abs(number) and items[number - (number > 0)] is item


def sisters(a, b):
    return a.parent is not None and a.parent is b.parent and a is not b


def leaves_of(a):
    return [each for each in a.everything if not each.children and a in each.above]


DOWN = {
    "": lambda a, b: b.parent is a,
    ",": lambda a, b: nth(a.children, 1, b),
    "-": lambda a, b: nth(a.children, -1, b),
    "`": lambda a, b: nth(a.children, -1, b),
    ":": lambda a, b: a.children == [b],
    "#": lambda a, b: b.parent is a and head(a) is b,
}
FORWARD = {
    **{(f"<{mark}", f">{mark}"): step for mark, step in DOWN.items()},
    **{(f"<<{mark}", f">>{mark}"): chain(step) for mark, step in DOWN.items()},
    **{(f"<{n}", f">{n}"): lambda a, b, n=n: nth(a.children, n, b) for n in (1, 2, 3, -2)},
    **dict.fromkeys([("$+", "$-"), ("$.", "$,")], lambda a, b: sisters(a, b) and a.stop == b.start),
    **dict.fromkeys([("$++", "$--"), ("$..", "$,,")], lambda a, b: sisters(a, b) and a.stop <= b.start),
    (".", ","): lambda a, b: a.stop == b.start,
    ("..", ",,"): lambda a, b: a.stop <= b.start,
}
RELATIONS = {
    **{one: holds for (one, _), holds in FORWARD.items()},
    **{other: lambda a, b, holds=holds: holds(b, a) for (_, other), holds in FORWARD.items()},
    **{f"<<<{n}": lambda a, b, n=n: nth(leaves_of(a), n, b) for n in (1, 2, -1)},
    "<<<": lambda a, b: b in leaves_of(a),
    "$": sisters,
    "==": lambda a, b: a is b,
    "<=": lambda a, b: a is b or b.parent is a,
    ":": lambda a, b: True,
}


def through(step, passes):
    def holds(a, b):
        reached = [each for each in a.everything if step(a, each)]
        for one in reached:
            reached += [each for each in a.everything if passes(one) and step(one, each) and each not in reached]
        return b in reached

    return holds


class Patterns:
    """Each method gives (text, ways), where `ways(point, names)` lists the names bound by each way of matching."""

    def __init__(self, rng, roles=()):
        self.rng, self.roles, self.count = rng, roles, 0

    def label(self):
        one, two = self.rng.sample(LABELS, 2)
        text, test = self.rng.choice(
            [
                (one, lambda label: label == one),
                (f"{one}|{two}", lambda label: label in (one, two)),
                (f"@{basic(one)}|{basic(two)}", lambda label: basic(label) in (basic(one), basic(two))),
                ("/P/", lambda label: "P" in label),
                ("@/^[a-z]$/", lambda label: basic(label) in ("a", "b")),
                *[("__", lambda label: True)] * 3,
            ]
        )
        negated = text != "__" and self.rng.random() < 0.2
        return "!" * negated + text, lambda point: test(point.label) != negated

    def description(self, known, scope):
        rng, name = self.rng, ""
        if known and rng.random() < 0.4:
            other = rng.choice(known)
            mark, same = rng.choice(
                [("=", lambda p: p), ("~", lambda p: p.label), ("@~", lambda p: basic(p.label))],
            )
            return mark + other, lambda p, names: [names] if other in names and same(names[other]) == same(p) else []
        if "?" not in scope and rng.random() < 0.08:

            def captured(point, names):
                match = re.match(r"(\w+)(-\w+)?$", point.label)
                return [names | {"%": match[1]}] if match and names.get("%", match[1]) == match[1] else []

            return r"/^(\w+)(-\w+)?$/#1%x", captured
        text, test = self.label()
        role, wanted = rng.choice(self.roles) if self.roles and rng.random() < 0.5 else "", rng.random() < 0.8
        text += f"{{{'!' * (not wanted)}{role}}}" if role else ""
        if "!" not in scope and rng.random() < 0.35:
            self.count += 1
            name = f"n{self.count}"
            text += f"={name}"
            known += [name] * ("?" not in scope)

        def ways(point, names):
            fits = test(point) and (not role or (role in point.roles) == wanted)
            return [names | {name: point}] * fits

        return text, ways

    def node(self, known, depth, scope=""):
        text, described = self.description(known, scope)
        if depth == 0:
            return text, described
        more, holds = self.condition(known, depth, scope)
        return f"({text} {more})", lambda p, names: [b for a in described(p, names) for b in holds(p, a)]

    def condition(self, known, depth, scope):
        rng = self.rng
        kind = rng.choice("&&||!?" + "r" * 9)
        if kind == "r":
            return self.link(known, depth, scope)
        before = list(known)
        text, one = self.condition(known, depth, scope + kind)
        if kind == "!":
            return f"![{text}]", lambda p, names: [] if one(p, names) else [names]
        if kind == "?":
            return f"?[{text}]", lambda p, names: [names]
        more, two = self.condition(known if kind == "&" else before, depth, scope)
        known += before
        if kind == "|":
            return f"[{text} | {more}]", lambda p, names: one(p, names) + two(p, names)
        joined = f"[{text} {rng.choice(['&', ''])} {more}]"
        return joined, lambda p, names: [b for a in one(p, names) for b in two(p, a)]

    def link(self, known, depth, scope):
        symbol = self.rng.choice(list(RELATIONS))
        holds = RELATIONS[symbol]
        if self.rng.random() < 0.12:
            symbol, (text, passes) = self.rng.choice("<>.,"), self.label()
            symbol, holds = f"{symbol}+({text})", through(RELATIONS[symbol], passes)
        text, ways = self.node(known, self.rng.randrange(depth), scope)
        return f"{symbol} {text}", lambda a, names: [w for b in a.everything if holds(a, b) for w in ways(b, names)]
