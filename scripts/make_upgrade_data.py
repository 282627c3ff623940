"""Keep a small data folder made by this version, which later versions are tested on.

Run `python -m scripts.make_upgrade_data` for each release, and never change an earlier file.
"""

import json
import sqlite3
import tomllib
import zipfile
from contextlib import closing
from pathlib import Path

from tests.servers import Site
from tests.support import ROOT
from tests.worked_project import in_installation


def main() -> None:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    target, site = ROOT / "tests" / "upgrade" / f"{version}.zip", Site()
    try:
        in_installation(site, "build")
        facts = in_installation(site, "facts")
        site.command("backup", site.folder / "backup.zip")
        database = site.data / "phrasewright.sqlite3"
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM")
        files: list[Path] = [database, site.folder / "backup.zip", *site.data.glob("projects/**/*")]
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            archive.writestr("facts.json", json.dumps(facts))
            for file in sorted(files):
                archive.write(file, file.relative_to(site.folder))
    finally:
        site.discard()
    print(f"Wrote {target.relative_to(ROOT)}, {target.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
