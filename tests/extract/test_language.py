import pytest

from askrel.extract.language import foreign_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Marie Curie est née à Varsovie et elle a étudié à Paris pendant plusieurs années.", "French"),
        ("La empresa fue fundada en 1950 por dos hermanos y tiene su sede en Madrid.", "Spanish"),
        ("Albert Einstein wurde 1879 in Ulm geboren und studierte später in Zürich.", "German"),
        ("Мария Кюри родилась в Варшаве и много лет училась в Париже.", "Russian"),
        ("玛丽·居里出生于华沙，后来在巴黎学习和工作了很多年。", "Chinese"),
        ("マリー・キュリーはワルシャワで生まれ、パリで学びました。", "Japanese"),
        ("La empresa fue fundada en 1950 por dos hermanos.\x07\ufffe " * 500, "Spanish"),
    ],
    ids=range(7),
)
def test_another_language_is_named(text, language):
    assert foreign_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1815",
        "Ada sings.",
        "José María de la Cruz y Fernández married María del Carmen de los Ríos.",
        "Nguyễn Thị Minh Khai met Trần Hưng Đạo in Hà Nội.",
        "À la recherche du temps perdu is a novel by Marcel Proust.",
        "Фёдор Михайлович Достоевский wrote Преступление и наказание.",
        "Szczebrzeszyn lies near Zwierzyniec, Biłgoraj and Zamość.",
        "Methotrexate, ciclosporin, azathioprine: hepatotoxicity, pancytopenia.",
        "毛泽东 was born in 湖南省湘潭市韶山.",
    ],
)
def test_english_with_foreign_names_is_english(text):
    assert foreign_language(text) is None
