import codecs
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfiles.base.encoding import Encoding, NotText, decode, detect, detect_file, split_lines

RUSSIAN = ("Привет", "Мы проверили все файлы и нашли две ошибки. Завтра их исправят.")
POLISH = (
    "Błąd połączenia",
    "Sprawdziliśmy wszystkie pliki i znaleźliśmy błędy, które są już znane.",
)
GREEK = ("Καλημέρα", "Ελέγξαμε όλα τα αρχεία και βρήκαμε δύο λάθη. Άρα θα τα διορθώσουμε.")
JAPANESE = ("日本語", "すべてのファイルを確認して、二つの誤りを見つけました。明日直します。")
SAMPLES = {
    "cp1252": (
        *(
            "café €5",
            "naïve",
            "Größe",
            "it’s “fine”",
            "© 2020",
            "25 °C",
            "José, Søren",
            "à\xa0Paris",
            "à\xa010 h",
            "Tea,£12.50",
        ),
        "Nous avons vérifié les fichiers et trouvé deux erreurs, déjà corrigées à la fenêtre.",
        "¿Qué pasó? Revisamos la configuración y mañana enviaremos el resultado más rápido.",
        "Perché la città è così grande? Non si può più sapere.",
        "Não há informações sobre as alterações, você já sabe.",
    ),
    "cp1250": (
        *POLISH,
        "Zkontrolovali jsme všechny soubory a našli dvě chyby, které zítra opravíme. Děkuji.",
        "Ellenőriztük az összes fájlt, és két egyszerű hibát találtunk az első körben.",
    ),
    "iso8859_2": POLISH,
    "cp1251": (*RUSSIAN, "Ми перевірили всі файли і знайшли дві помилки."),
    "koi8_r": RUSSIAN,
    "cp866": RUSSIAN,
    "cp1253": GREEK,
    "iso8859_7": GREEK,
    "cp1254": ("Günaydın", "Bütün dosyaları denetledik ve iki yanlış bulduk. Yarın düzelteceğiz."),
    "cp1255": ("שלום", "בדקנו את כל הקבצים ומצאנו שתי שגיאות. מחר נתקן אותן."),
    "cp1256": ("لقد فحصنا جميع الملفات ووجدنا خطأين.",),
    "gbk": ("中文", "你好，世界", "我们检查了所有的文件，发现两个错误。明天就会修改。"),
    "big5": ("我們檢查了所有的檔案，發現兩個錯誤。明天就會修改。",),
    "shift_jis": JAPANESE,
    "euc_jp": ("こんにちは", JAPANESE[1]),
    "euc_kr": ("한국어", "모든 파일을 확인했고 오류 두 개를 찾았습니다. 내일 고치겠습니다."),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("shape", ["{}", 'x = 1\r\nprint("{}")\r\n', "# {0}\n" * 500], ids=range(3))
def test_legacy_text_reads_rightly(name, shape):
    for text in map(shape.format, SAMPLES[name]):
        decoded = decode(text.encode(name))
        assert decoded.text == text
        assert decoded.encoding.guessed
        assert decoded.encoding.encode(text) == text.encode(name)


@pytest.mark.parametrize("name", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_mark_settles_it(name):
    decoded = decode("\ufeffcafé 日本\r\n".encode(name))
    assert decoded.text == "café 日本\r\n"
    assert decoded.encoding == Encoding(name, "\ufeff".encode(name))


@pytest.mark.parametrize("name", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark(name):
    assert detect("plain words, 一 café\n".encode(name)) == Encoding(name, guessed=True)


@pytest.mark.parametrize("text", ["café", "it’s", "日本語のテキスト", "Привет, мир", "Łódź błąd"])
@pytest.mark.parametrize("stray", [b"", b"\x99", b"\x93quoted\x94", b"\xe6\x97"])
def test_stray_bytes_do_not_outvote_utf8(text, stray):
    data = text.encode() + b"\n" * 8 + stray
    decoded = decode(data)
    assert decoded.encoding == Encoding("utf-8")
    assert decoded.encoding.encode(decoded.text) == data


def test_one_stray_byte_in_ascii_stays():
    decoded = decode(b"x = 1" + b"\n" * 8 + b"Acme\x99\n")
    assert decoded.encoding.encode(decoded.text) == b"x = 1" + b"\n" * 8 + b"Acme\x99\n"


def test_the_first_accent_may_lie_50_mb_deep():
    data = b"plain line\n" * 4_500_000 + "café €5".encode("cp1252")
    assert detect(data).name == "cp1252"


def test_a_sample_is_enough_for_a_large_file():
    file = io.BytesIO(JAPANESE[1].encode("shift_jis") * 100_000)
    assert detect_file(file).name == "cp932"
    assert file.tell() < 300_000


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n", b"%PDF-1.4\n", b"PK\x03\x04", b"a\0\0b", bytes(64), bytes(range(1, 32))],
)
def test_binary_data_is_not_text(data):
    with pytest.raises(NotText):
        detect(data)


@pytest.mark.parametrize("data", [b"", b"\x1b[31mred\x1b[0m\a\f\n\x1a"])
def test_logs_and_empty_files_are_text(data):
    assert detect(data) == Encoding("utf-8")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.binary(max_size=40), st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE]))
def test_any_bytes_are_decoded_or_refused(data, mark):
    try:
        decoded = decode(mark + data)
    except NotText:
        assert not mark
    else:
        assert codecs.lookup(decoded.encoding.name)


def test_lines_end_only_at_lf_crlf_and_cr():
    assert split_lines("a\r\nb\rc\n\nd\fe\u2028f") == ["a\r\n", "b\r", "c\n", "\n", "d\fe\u2028f"]
