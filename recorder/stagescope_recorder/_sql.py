"""Tells whether SQL changes a database for good. It reads only the words that begin a command."""

from __future__ import annotations

COMMENT_OR_STRING = r"(?s)--[^\n]*|/\*.*?\*/|'[^']*'|\$(\w*)\$.*?\$\1\$"
WORD = r'(?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[\w#@$.])+|[(),;]'

CHANGES = {
    *("INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "UPSERT", "TRUNCATE", "COPY", "LOAD"),
    *("CREATE", "DROP", "ALTER", "RENAME", "REFRESH", "GRANT", "REVOKE", "COMMENT"),
}
# A change can follow these in the same statement.
PREFIXES = ("WITH", "EXPLAIN", "BEGIN", "IF", "SET", "DECLARE")
NESTED_CHANGES = {"INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "CREATE", "DROP", "ALTER"}
TEMPORARY = {"TEMP", "TEMPORARY", "VOLATILE"}
BEFORE_NAME = {
    *("INTO", "FROM", "TABLE", "VIEW", "IF", "NOT", "EXISTS", "OR", "REPLACE", "ONLY", "IGNORE", "UNIQUE"),
    *("GLOBAL", "LOCAL", *TEMPORARY),
}

_temporary_tables: set[str] = set()


def _is_lasting(verb: str, rest: list[str]) -> bool:
    """Whether what a command changes is anything but a temporary table."""
    place = next((place for place, word in enumerate(rest) if word not in BEFORE_NAME), None)
    if place is None:
        return True
    if rest[place] == "INDEX" and "ON" in rest[:-1]:
        place = rest.index("ON") + 1
    names = [rest[place]]
    while rest[place + 1 : place + 2] == [","] and rest[place + 2 : place + 3]:
        place += 2
        names.append(rest[place])
    if TEMPORARY.intersection(rest[:place]):
        _temporary_tables.update(names)
    are_temporary = all(
        name in _temporary_tables or name.startswith(("#", "@", "PG_TEMP.")) for name in names
    )
    if verb == "DROP":
        _temporary_tables.difference_update(names)
    return not are_temporary


def _change_in_statement(words: list[str]) -> str | None:
    verb = words[0]
    if verb == "COPY" and (words[1:2] == ["("] or "FROM" not in words):
        return None  # COPY ... TO
    if verb in CHANGES:
        return verb if _is_lasting(verb, words[1:]) else None
    for place, (before, word) in enumerate(zip(words, words[1:]), 2):
        # FOR UPDATE only locks rows, and the UPDATE of an upsert belongs to its INSERT.
        is_nested = verb in PREFIXES and word in NESTED_CHANGES and before not in ("FOR", "KEY", "DO", "THEN")
        is_function = words[place : place + 1] == ["("]
        is_into = word == "INTO" and verb in ("SELECT", "WITH") and before not in NESTED_CHANGES
        if (is_nested or is_into) and not is_function and _is_lasting(word, words[place:]):
            return "SELECT INTO" if is_into else word
    return None


def change_in(sql: str) -> str | None:
    """The verb of the first command that changes something, such as "INSERT"."""
    import re  # whatever sends SQL has imported it already

    statements: list[list[str]] = [[]]
    for word in re.findall(WORD, re.sub(COMMENT_OR_STRING, " ", sql).upper()):
        if word == ";":
            statements.append([])
        else:
            statements[-1].append(word if word.strip('"`[]') in CHANGES else word.strip('"`[]'))
    return next(filter(None, map(_change_in_statement, filter(None, statements))), None)
