from sfiles.documents.formats import extract
from tests.documents.test_sheets import opendocument
from tests.reading.samples import OFFICE, zipped

LINK = f"{OFFICE}/officeDocument/2006/relationships"
SPACES = (
    f'xmlns="{OFFICE}/presentationml/2006/main" xmlns:r="{LINK}" '
    f'xmlns:a="{OFFICE}/drawingml/2006/main"'
)


def slide(runs, settings=""):
    shape = f"<sp><txBody><a:p>{runs}</a:p></txBody></sp>"
    return f"<sld {SPACES} {settings}><cSld><spTree>{shape}</spTree></cSld></sld>"


def test_slides_are_numbered_in_the_order_shown():
    links = "".join(f'<Relationship Id="{n}" Type="{LINK}/slide" Target="{n}.xml"/>' for n in "ab")
    listed = '<sldIdLst><sldId id="2" r:id="b"/><sldId id="1" r:id="a"/></sldIdLst>'
    struck = '<a:r><a:rPr strike="sngStrike"/><a:t>40</a:t></a:r>'
    area = '<a:r><a:t>35 m</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r>'
    deck = {
        "ppt/presentation.xml": f"<presentation {SPACES}>{listed}</presentation>",
        "ppt/_rels/presentation.xml.rels": (
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{links}</Relationships>'
        ),
        "ppt/a.xml": slide(struck, 'show="0"'),
        "ppt/b.xml": slide(area),
    }
    text = extract("a.pptx", zipped(deck)).text
    assert text == "--- slide 1 ---\n35 m²\n--- slide 2: hidden ---\n~~40~~"


def test_opendocument_text_keeps_clauses_strikes_and_comments_apart():
    styles = (
        '<a xmlns="urn:s" xmlns:s="urn:s"><styles>'
        '<style s:name="was"><look s:text-line-through-style="solid"/></style>'
        '<list-style s:name="L"><level s:num-format="1" s:num-suffix="." s:start-value="7"/>'
        "</list-style></styles></a>"
    )
    price = '<text:span text:style-name="was">40</text:span> 35'
    comment = "<office:annotation><text:p>Agreed</text:p></office:annotation>"
    clauses = "".join(
        f'<text:list text:style-name="L" text:continue-numbering="true"><text:list-item>'
        f"<text:p>{text}</text:p></text:list-item></text:list>"
        for text in (price, f"Notice{comment}")
    )
    text = extract("a.odt", opendocument("text", clauses, **{"styles.xml": styles})).text
    assert text == "7. ~~40~~ 35\n8. Notice[comment 1]\n--- comments ---\n[comment 1] Agreed"
