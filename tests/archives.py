"""Changing an archive, as damage or another version would."""

import io
import json
import zipfile


def rewritten(data, change):
    """`change` edits a dictionary of the members' names and bytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def in_rows(table, **values):
    def change(members):
        names, *rows = map(json.loads, members[f"rows/{table}.jsonl"].splitlines())
        rows = [list((dict(zip(names, row, strict=True)) | values).values()) for row in rows]
        members[f"rows/{table}.jsonl"] = "\n".join(map(json.dumps, [names, *rows]))

    return change


def in_json(ending, **values):
    def change(members):
        name = next(name for name in members if name.endswith(ending))
        members[name] = json.dumps(json.loads(members[name]) | values)

    return change
