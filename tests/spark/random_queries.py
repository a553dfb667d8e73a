"""Seeded random tables and queries, as the text of a sqllogictest file without answers.

Every query has one right answer: sums of doubles are exact, and whatever depends on order is ordered by all
columns.
"""

import random
import re

# I is BIGINT, R is DOUBLE, T is STRING, B is BOOLEAN, D is DATE and S is TIMESTAMP.
TYPES = {"I": "bigint", "R": "double", "T": "string", "B": "boolean", "D": "date", "S": "timestamp"}
LITERALS = {
    "I": ["0", "1", "2", "3", "-1", "-4", "7", "100"],
    "R": ["0e0", "0.5e0", "-1.25e0", "2e0", "3e0", "99.75e0"],
    "T": ["''", "'a'", "'A'", "'a b'", "' a,b '", "'12'", "'新闻 a'", "'a text of some length'", "'a text of some width'"],
    "B": ["true", "false"],
    "D": ["date '2020-02-29'", "date '2020-03-01'", "date '1999-12-31'", "date '2021-01-31'"],
    "S": ["timestamp '2020-02-29 00:00:00'", "timestamp '2020-02-29 23:59:59.5'", "timestamp '1969-07-20 20:17:40'"],
}
# {X} is the result's type, and {Y} is any one type.
ANY = ["coalesce({X}, {X})", "if({B}, {X}, {X})", "case when {B} then {X} when {B} then {X} end", "nullif({X}, {X})",
       "greatest({X}, {X})", "least({X}, {X}, {X})", "case {Y} when {Y} then {X} else {X} end",
       "try_element_at(sort_array(array({X}, {X}, {X})), 2)"]
FORMS = {
    "I": ["({I} + {I})", "({I} - {I})", "({I} % 50 * {I})", "({I} div nullif({I}, 0))", "pmod({I}, 3)", "abs({I})",
          "({I} & {I})", "length({T})", "instr({T}, {T})", "try_cast({T} as bigint)", "floor({R})", "datediff({D}, {D})",
          "month({D})", "weekofyear({D})", "hour({S})", "unix_timestamp({S})", "size(split({T}, ' '))",
          "timestampdiff(MONTH, {S}, {S})", "cast({B} as bigint)"],
    "R": ["({R} + {R})", "({R} * {I})", "({I} / 4)", "try_divide({R}, {R})", "round({R}, 1)", "abs({R})"],
    "T": ["concat({T}, {T})", "concat_ws('-', {T}, {T})", "upper({T})", "trim({T})", "substr({T}, {I} % 9, {I} % 9)",
          "replace({T}, {T}, {T})", "lpad({T}, {I} % 20, {T})", "substring_index({T}, ' ', {I} % 4)",
          "split_part({T}, {T}, 2)", "regexp_replace({T}, '[aeiou]+', '_')", "regexp_extract({T}, '(\\\\w+) ')",
          "cast({I} as string)", "cast({S} as string)", "date_format({S}, 'yy MMM d H')", "reverse({T})"],
    "B": ["({Y} = {Y})", "({Y} <> {Y})", "({Y} < {Y})", "({Y} >= {Y})", "({Y} <=> {Y})", "({I} <= {R})", "({D} > {S})",
          "({B} and {B})", "({B} or {B})", "(not {B})", "({Y} is null)", "({Y} is not null)", "({Y} in ({Y}, {Y}))",
          "({Y} not between {Y} and {Y})", "({T} like '%a%')", "({T} rlike '^a.* ')", "contains({T}, {T})"],
    "D": ["date_add({D}, cast({I} % 400 as int))", "add_months({D}, cast({I} % 30 as int))", "to_date({S})", "last_day({D})"],
    "S": ["date_trunc('hour', {S})", "date_trunc('week', {S})", "({S} + interval 90 minutes)", "cast({D} as timestamp)"],
}
EXACT = "floor({R} * 4) / 4e0"
AGGREGATES = {
    "I": ["count(*)", "count({Y})", "count_if({B})", "sum({I})"],
    "R": [f"sum({EXACT})", "avg({I})"],
}
GROUPED = {"I": ["count(distinct {Y})", "count(distinct {Y}, {T})", "size(collect_set({T}))"], "R": ["median({I})"]}
FRAMES = ["", "rows between unbounded preceding and 1 preceding", "rows between 1 preceding and 2 following",
          "rows between current row and unbounded following", "rows between 3 preceding and 2 preceding"]
JOINS = ["join", "left join", "right join", "full join", "left semi join", "left anti join"]
TABLES = {"t0": 0, "t1": 4, "t2": 12, "t3": 30}


class Generator:
    """A relation is its SQL and its columns, as a dictionary from name to type."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.names = (f"c{number}" for number in range(10**9))

    def chance(self, probability):
        return self.random.random() < probability

    def literal(self, kind):
        value = "null" if self.chance(0.15) else self.pick(LITERALS[kind])
        return f"cast({value} as {TYPES[kind]})" if value == "null" or kind == "I" else value

    def table(self, name, rows):
        values = ", ".join("(" + ", ".join(map(self.literal, "IIRTTBDS")) + ")" for _ in range(max(rows, 1)))
        return f"create or replace temporary view {name} as select * from values {values} as t(i, j, r, t, u, b, d, s) limit {rows}"

    def fill(self, form, kind, columns, depth):
        kinds = {"X": kind, "Y": self.pick(list(columns.values()))}
        return re.sub(r"\{(.)\}", lambda hole: self.value(kinds.get(hole[1], hole[1]), columns, depth), form)

    def value(self, kind, columns, depth):
        if depth > 0 and self.chance(0.7):
            return self.fill(self.pick(ANY if self.chance(0.25) else FORMS[kind]), kind, columns, depth - 1)
        fitting = [name for name in columns if columns[name] == kind]
        return self.pick(fitting) if fitting and self.chance(0.85) else self.literal(kind)

    def condition(self, columns):
        return self.fill(self.pick(FORMS["B"]), "B", columns, 1)

    def some(self, columns, most):
        return self.random.sample(list(columns), self.random.randint(1, min(most, len(columns))))

    def select(self, items, rest):
        named = [(next(self.names), sql, kind) for sql, kind in items]
        return f"select {', '.join(f'{sql} as {name}' for name, sql, _ in named)} {rest}", {name: kind for name, _, kind in named}

    def order(self, columns):
        directions = ["", " desc", " nulls last", " desc nulls first"]
        return ", ".join(name + self.pick(directions) for name in self.random.sample(list(columns), len(columns)))

    def aggregate(self, columns, more):
        kind = self.pick("IIR" + "".join(columns.values()))
        return self.fill(self.pick(AGGREGATES.get(kind, []) + more.get(kind, []) + ["min({X})", "max({X})"]), kind, columns, 1), kind

    def relation(self, depth):
        if depth == 0:
            name = self.random.choices(list(TABLES), [1, 3, 6, 6])[0]
            return self.select(self.random.sample(list(zip("ijrtubds", "IIRTTBDS")), 4), f"from {name}")
        step = self.pick([self.project, self.where, self.join, self.join, self.group, self.window, self.top, self.union, self.explode])
        sql, columns = self.relation(depth - 1)
        return step(f"from ({sql})", columns)

    def project(self, source, columns):
        return self.select([(self.value(kind, columns, 3), kind) for kind in self.random.choices("IRTBDS", k=3)], source)

    def where(self, source, columns):
        name, (other, others) = self.pick(list(columns)), self.relation(0)
        subquery = f"{name} {self.pick(['in', 'not in'])} (select {self.value(columns[name], others, 1)} from ({other}))"
        return f"select * {source} where {subquery if self.chance(0.3) else self.condition(columns)}", columns

    def join(self, source, columns):
        (other, others), kind = self.relation(self.pick([0, 1])), self.pick(JOINS)
        pairs = [f"{a} {self.pick(['=', '=', '<=>'])} {b}" for a in columns for b in others if columns[a] == others[b]]
        conditions = self.some(pairs, 2) if pairs and self.chance(0.9) else []
        if not conditions or self.chance(0.5):
            conditions.append(self.condition(self.pick([columns, others, columns | others])))
        visible = columns if "semi" in kind or "anti" in kind else columns | others
        rest = f"{source} {kind} ({other}) on {' and '.join(conditions)}"
        rest += f" where {self.condition(visible)}" if self.chance(0.3) else ""
        return self.select([(name, visible[name]) for name in self.some(visible, 5)], rest)

    def group(self, source, columns):
        keys = self.some(columns, 2) if self.chance(0.8) else []
        items = [(key, columns[key]) for key in keys] + [self.aggregate(columns, GROUPED) for _ in range(3)]
        having = " having count(*) > 1" if self.chance(0.2) else ""
        return self.select(items, source + (f" group by {', '.join(keys)}" if keys else "") + having)

    def window(self, source, columns):
        partition = f"partition by {', '.join(self.some(columns, 2))} " if self.chance(0.7) else ""
        total, name = f"{partition}order by {self.order(columns)}", self.pick(list(columns))
        aggregate, kind = self.aggregate(columns, {})
        call = self.pick([
            (f"row_number() over ({total})", "I"),
            (f"{self.pick(['rank', 'dense_rank'])}() over ({partition}order by {name})", "I"),
            (f"{self.pick(['lag', 'lead'])}({name}, {self.pick('12')}) over ({total})", columns[name]),
            (f"{aggregate} over ({total} {self.pick(FRAMES)})", kind),
            (f"{aggregate} over ({partition}{self.pick(['', f'order by {name}'])})", kind),
        ])
        sql, named = self.select([*columns.items(), call], source)
        return (f"select * from ({sql}) where {list(named)[-1]} <= 2" if call[1] == "I" and self.chance(0.4) else sql), named

    def top(self, source, columns):
        limit = f"limit {self.pick('1359')} offset {self.pick('002')}"
        return f"select {self.pick(['', 'distinct '])}* {source} order by {self.order(columns)} {limit}", columns

    def union(self, source, columns):
        other, others = self.relation(self.pick([0, 1]))
        values = ", ".join(self.value(kind, others, 1) for kind in columns.values())
        return f"select * {source} {self.pick(['union', 'union all'])} select {values} from ({other})", columns

    def explode(self, source, columns):
        array, kind = self.pick([("split({T}, ' ')", "T"), ("sequence(0, {I} % 3)", "I"), ("array({D}, {D})", "D")])
        name = next(self.names)
        view = f"lateral view {self.pick(['', 'outer '])}explode({self.fill(array, kind, columns, 1)}) x as {name}"
        return f"select * {source} {view}", columns | {name: kind}


def script(seed, count):
    generator = Generator(seed)
    blocks = [f"statement ok\n{generator.table(name, rows)}" for name, rows in TABLES.items()]
    blocks += [f"query\n{generator.relation(1 + index % 3)[0]}" for index in range(count)]
    return "\n\n".join(blocks) + "\n"
