"""Real text that every installation has: the language reference that comes with Python."""

import io
import re
import zipfile

from django.utils.translation import gettext as _

from workspace.errors import ConflictError

_CODE = re.compile(r">>>|::=|^\s*[+|#]|^\s*(def|class|import|print|raise)\b.*[:)]$", re.MULTILINE)


def reference_archive() -> bytes:
    """A zip with the prose of each topic as a text file."""
    try:
        from pydoc_data.topics import topics
    except ImportError:
        cause = _(
            "This Python was installed without its documentation, which the sample is made of."
        )
        raise ConflictError(cause) from None
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in topics.items():
            if prose := [part for part in re.split(r"\n\s*\n", text) if _is_prose(part)]:
                archive.writestr(f"{name}.txt", "\n\n".join(prose))
    return stream.getvalue()


def _is_prose(paragraph: str) -> bool:
    words = paragraph.split()
    plain = sum(word.strip('.,;:()"*').isalpha() for word in words)
    is_note = paragraph.lstrip().startswith(("Changed in version", "New in version", "Added in"))
    return (
        len(words) > 5 and plain > 0.7 * len(words) and not is_note and not _CODE.search(paragraph)
    )
