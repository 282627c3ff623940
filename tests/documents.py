"""Making documents to read, and looking at what was read."""

import io
import textwrap
import zipfile

import docx
import polars as pl

from acquisition.readers import ReadOptions, ReadReport, read_corpus


def read(path, content=None, **options):
    """All the words of a file as one frame, and the report."""
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    report = ReadReport()
    blocks = [
        block.with_columns(
            pl.col(pl.Categorical).cast(pl.String),
            sentence=pl.col("sentence").rle_id().cast(pl.Int64) + number * 10**6,
        )
        for number, block in enumerate(read_corpus([path], ReadOptions(**options), report=report))
    ]
    return pl.concat(blocks, how="diagonal_relaxed"), report


def sentences(words, layer="word"):
    grouped = words.group_by("sentence", maintain_order=True).agg(pl.col(layer).str.join(" "))
    return grouped[layer].to_list()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def as_docx(paragraphs, header="A running head"):
    document, stream = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = header
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(stream)
    return stream.getvalue()


def typeset(paragraphs, head, width=80, height=50):
    """Pages of lines as a book has them: hyphenated, with a running head and page numbers."""
    lines = []
    for paragraph in paragraphs:
        rest = paragraph
        while rest:
            line = textwrap.wrap(rest[: 3 * width], width, break_on_hyphens=False)[0]
            rest = rest[len(line) :].lstrip()
            word = rest.partition(" ")[0]
            if len(word) > 7 and word.isalpha() and word.islower() and len(line) < width - 4:
                line, rest = f"{line} {word[:4]}-", rest[4:]
            lines.append(line)
    starts = range(0, len(lines), height)
    return [[head, *lines[start : start + height], str(n)] for n, start in enumerate(starts, 1)]


def _pdf_line(line):
    parts = enumerate(part.encode("cp1252").hex() for part in line.split("^"))
    return " ".join(f"{3 * (n % 2)} Ts <{part}> Tj" for n, part in parts) + " T*\n"


def as_pdf(pages):
    """A PDF of these pages of lines, in Helvetica. What stands between two ^ is raised."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for lines in pages:
        shown = "".join(map(_pdf_line, lines))
        content = f"BT /F1 10 Tf 14 TL 50 800 Td\n{shown}ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R"
            " /Resources << /Font << /F1 3 0 R >> >> >>".encode(),
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream".encode(),
        ]
    data, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"trailer << /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF" % (size, len(data))
    return bytes(data) + b"xref\n0 %d\n" % size + table + trailer


def toy_treebank(random, size=150):
    """CoNLL-U in a little Esperanto, whose endings give the part of speech away."""
    stems = ["hund", "kat", "bird", "dom", "bel", "rapid", "kur", "kant", "flug", "grand", "nov"]
    lines = []
    for _ in range(size):
        adjective, noun, verb = random.sample(stems, 3)
        words = [
            ("la", "DET", 3, "det"),
            (f"{adjective}a", "ADJ", 3, "amod"),
            (f"{noun}o", "NOUN", 4, "nsubj"),
            (f"{verb}as", "VERB", 0, "root"),
            (".", "PUNCT", 4, "punct"),
        ]
        lines += [
            f"{number}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_"
            for number, (word, tag, head, relation) in enumerate(words, 1)
        ]
        lines.append("")
    return "\n".join(lines) + "\n"
