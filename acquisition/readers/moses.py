"""Moses factors: one sentence a line, each word as surface|lemma|tag|relation:head."""

from collections.abc import Iterator

import polars as pl

from acquisition.corpus.tokens import Block
from acquisition.readers.annotated import (
    ESCAPES,
    split_syntax,
    without_empty_layers,
    without_stray_heads,
)
from acquisition.readers.lines import numbered_lines
from acquisition.readers.options import ReadOptions, ReadReport
from acquisition.readers.sources import Source
from acquisition.readers.tagmaps import with_universal_tags
from acquisition.readers.vertical_columns import guess_roles
from workspace.errors import InputError
from workspace.wording import gettext as _

# What Moses' own tokeniser writes for the characters that its decoder reserves.
_ENTITIES = {
    "&amp;": "&",
    "&#124;": "|",
    "&lt;": "<",
    "&gt;": ">",
    "&apos;": "'",
    "&quot;": '"',
    "&#91;": "[",
    "&#93;": "]",
}


def read_moses(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Block]:
    return with_universal_tags(_blocks(source, options), options, report)


def _blocks(source: Source, options: ReadOptions) -> Iterator[Block]:
    roles: list[str] = []
    for lines in numbered_lines(source, options.code_page):
        words = (
            lines.filter(~pl.col("text").str.contains(r"^(#( |$)|```\w*$|$)"))
            .select("line", factors=pl.col("text").str.extract_all(r"[^ \t]+"))
            .explode("factors")
            .with_columns(pl.col("factors").str.split("|"))
        )
        if words.is_empty():
            continue
        roles = roles or _factor_roles(words["factors"].head(2000).to_list())
        factors = pl.col("factors")
        bad = words.filter((factors.list.len() > len(roles)) | (factors.list.first() == ""))
        if bad.height:
            word = "|".join(bad["factors"][0])[:80]
            cause = _(
                "“{word}” is not a word with {count} factors: write | as ${{pipe}}",
                word=word,
                count=len(roles),
            )
            raise InputError(cause, source.name, bad["line"][0])
        block = words.select(
            "line",
            *(
                factors.list.get(index, null_on_oob=True)
                .replace("", None)
                .str.replace_many(ESCAPES | _ENTITIES)
                .alias(role)
                for index, role in enumerate(roles)
                if role != "ignore"
            ),
            sentence="line",
            document=pl.lit(source.name),
        )
        if "syntax" in roles:
            block = block.with_columns(split_syntax(pl.col("syntax"))).drop("syntax")
        yield without_empty_layers(without_stray_heads(block))


def _factor_roles(words: list[list[str]]) -> list[str]:
    """Four factors are mwetoolkit's. Moses itself fixes no order, so fewer are told apart."""
    count = sorted(map(len, words))[len(words) // 2]
    if count >= 4:
        return ["word", "lemma", "xpos", "syntax", *["ignore"] * (count - 4)]
    roles = guess_roles([word for word in words if len(word) == count])
    return [{"lempos": "lemma", "id": "ignore"}.get(role, role) for role in roles]
