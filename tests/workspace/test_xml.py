import pytest

from workspace.errors import InputError
from workspace.xml import MAX_DEPTH, iter_xml, parse_xml


def test_elements_stream_by_local_name():
    data = b'<a xmlns="urn:x"><b>1</b><!-- note --><c><b>2</b></c></a>'
    assert [element.text for element in iter_xml(data, "f", ["b"])] == ["1", "2"]


def test_an_entity_that_names_a_file_is_refused(tmp_path):
    (tmp_path / "other").write_text("private")
    data = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "other").as_uri()}">]><a>&x;</a>'
    with pytest.raises(InputError, match="declares entities"):
        parse_xml(data.encode(), "f")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'<!DOCTYPE a [<!ENTITY x "y">]><a b="&x;"/>', "declares entities"),
        (b'<!DOCTYPE a SYSTEM "a.dtd">\n<a b="caf&eacute;"/>', "line 2: .*eacute"),
        (b"<a>" * (MAX_DEPTH + 2), "nested more than"),
        (b"<a>\n<b></a>", "line 2: this is not well-formed"),
    ],
)
def test_bad_xml_names_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        parse_xml(data, "f")
