import csv
import gzip
import hashlib
import io
import json
from collections import Counter

import pandas as pd
import pytest

from fixtures import dump, page, rows
from ledesmith.config.domain import DROPPED_LABELS
from ledesmith.config.settings import Columns, Examples
from ledesmith.corpus import wikicatsum
from ledesmith.corpus.document import hashed_split
from ledesmith.corpus.examples import cut_to_budget, from_articles, from_corpus
from ledesmith.errors import UserError
from ledesmith.wiki.parse import parse_dump
from ledesmith.wiki.select import Selection

RECORDS = [
    {
        "id": "007",
        "source": '"Café" fares rose; a lot, too.',
        "summary": "Fares up. Riders sad.",
        "split": "train",
    },
    {"id": "b", "source": "The ferry sank – slowly.", "summary": "Ferry lost", "split": "valid"},
    {"id": "c", "source": "NA", "summary": "1984", "split": "test"},
]
EXPECTED = [
    ("007", "train", ['"Café" fares rose; a lot, too.'], ["Fares up.", "Riders sad."]),
    ("b", "valid", ["The ferry sank – slowly."], ["Ferry lost"]),
    ("c", "test", ["NA"], ["1984"]),
]


def delimited(delimiter=",", header=None, **options):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n", **options)
    writer.writerows([header or RECORDS[0], *(record.values() for record in RECORDS)])
    return text.getvalue()


JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
SAVED_AS = {
    "plain.jsonl": JSONL.encode(),
    "packed.jsonl.gz": gzip.compress(JSONL.encode()),
    "bom and blank lines.JSONL": JSONL.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "wide.jsonl": JSONL.encode("utf-16"),
    "array.json": json.dumps(RECORDS, indent=2).encode(),
    "array.jsonl": json.dumps(RECORDS).encode(),
    "control.csv": delimited().replace("lost", "\x1b[32mlost\x1b[0m\0").encode(),
    "plain.csv": delimited().encode(),
    "excel.csv": delimited(";").replace("\n", "\r\n").encode("utf-8-sig"),
    "windows.csv": delimited(";").encode("cp1252"),
    "old mac.csv": delimited().replace("\n", "\r").encode(),
    "headers.csv": delimited(header=[" ID", "Source ", "SUMMARY", "Split"]).encode(),
    "titled.csv": f"Source, summary and more,,,\n,,,\n{delimited()},,,\n\n".encode(),
    "sep.csv": f"sep=|\n{delimited('|')}".encode(),
    "quoted.tsv": delimited("\t").encode("utf-16"),
    "no bom.tsv": delimited("\t").encode("utf-16-le"),
    "unquoted.tsv": delimited("\t", quoting=csv.QUOTE_NONE, quotechar=None).encode(),
    "table.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


def read(
    folder, files, kind="pairs", path="", max_rejects="auto", encoding=None, share=1, **columns
):
    for name, data in files.items():
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / name).write_bytes(data.encode() if isinstance(data, str) else data)
    from_corpus(
        kind=kind,
        path=str(folder / "in" / path),
        columns=Columns(**columns),
        encoding=encoding,
        settings=Examples(share=share),
        max_rejects=max_rejects,
        rejects=folder / "rejects",
        examples=folder / "examples",
    )
    return rows(folder / "examples")


def essentials(examples):
    return [(row["id"], row["split"], row["paragraphs"], row["summary"]) for row in examples]


@pytest.mark.parametrize("name", SAVED_AS)
def test_files_as_people_save_them_give_one_table(tmp_path, name):
    assert essentials(read(tmp_path, {name: SAVED_AS[name]})) == EXPECTED


def test_named_columns_and_lists(tmp_path):
    record = {"Key": 0, "story text": ["One.", "Two."], "gist": ["A. B."], "source": "A paper"}
    files = {"train.jsonl": json.dumps(record)}
    examples = read(tmp_path, files, id="key", source="Story Text", summary="gist")
    assert [(r["id"], r["paragraphs"], r["summary"]) for r in examples] == [
        ("0", ["One.", "Two."], ["A. B."])
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": "words,summary\nx,y\n"}, r"a\.csv, line 1: no source column.*columns: \{source"),
        ({"a.csv": "source,text,summary\nx,y,z\n"}, "both 'source' and 'text'"),
        ({"a.csv": ""}, r"a\.csv: the file is empty"),
        ({"a.jsonl": ""}, "holds no source and summary"),
        ({"a.jsonl.gz": gzip.compress(JSONL.encode())[:-9]}, "cut short or damaged near byte"),
        ({"a.parquet": "text"}, "not a readable Parquet"),
        ({"a.src": "x\ny\n", "a.tgt": "x\n"}, r"a\.src has 2 lines but .*a\.tgt has 1"),
        ({"a.src": "x\n"}, "no target file"),
        ({"a.pdf": "x"}, "no file of the expected kind"),
    ],
)
def test_bad_files_name_the_place_and_leave_no_table(tmp_path, files, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, files)
    assert not (tmp_path / "examples").exists()


def test_the_encoding_taken_for_a_file_that_is_not_utf8_is_said_once(tmp_path, caplog):
    read(tmp_path, {"a.csv": delimited().encode("cp1252")})
    assert caplog.text.count("a.csv is not clean UTF-8, so it is read as Windows-1252") == 1
    assert "`encoding`" in caplog.text


def test_bad_rows_are_rejected_one_by_one(tmp_path):
    bad = (
        b'{"source": "x"\n[1]\n{"source": "x", "summary": ""}\n{"source": "\xff", "summary": "y"}\n'
    )
    files = {"a.jsonl": JSONL.encode() + bad + JSONL.encode()}
    examples = read(tmp_path, files, encoding="utf-8")
    assert essentials(examples[:3]) == EXPECTED
    assert len({row["id"] for row in examples}) == 6
    assert [row["place"] for row in rows(tmp_path / "rejects")] == [
        f"line {n}" for n in range(4, 8)
    ]
    with pytest.raises(UserError, match=r"4 of 10 rejected, first .*a\.jsonl, line 4"):
        read(tmp_path, files, max_rejects=0.1, encoding="utf-8")


def test_bad_csv_rows(tmp_path):
    text = 'source,summary\n"two\nlines",ok\nshort\none,two,three\n"a"b,c\n' + "x,y\n" * 5
    assert [row["paragraphs"] for row in read(tmp_path, {"a.csv": text})][:2] == [
        ["two", "lines"],
        ["x"],
    ]
    assert [row["place"] for row in rows(tmp_path / "rejects")] == ["line 4", "line 5", "line 6"]


def test_parallel_files_keep_their_splits(tmp_path):
    files = {
        "train.article.txt": "ferry fares rose #.# percent .\n",
        "train.title.txt": "fares up\n",
        "val.source": "Line\u2028separator.\n",
        "val.target": "<t> one . </t> <t> two . </t>\n\n",
        "test/a.src": "x\n",
        "test/a.tgt": "y",
    }
    assert [row[1:] for row in essentials(read(tmp_path, files))] == [
        ("test", ["x"], ["y"]),
        ("train", ["ferry fares rose #.# percent ."], ["fares up"]),
        ("valid", ["Line separator."], ["one .", "two ."]),
    ]


def test_stories_take_the_published_split(tmp_path):
    urls = {name: f"http://news.example/{name}" for name in ("train", "val", "test")}
    story = "A ferry sank.\n\nAll swam.\n\n@highlight\n\nFerry sinks\n\n@highlight\n\nNo one hurt\n"
    names = {hashlib.sha1(url.encode()).hexdigest(): split for split, url in urls.items()}
    files = {f"cnn/stories/{name}.story": story for name in names}
    files |= {f"url_lists/all_{split}.txt": url + "\n" for split, url in urls.items()}
    assert sorted(essentials(read(tmp_path, files))) == sorted(
        (
            name,
            split.replace("val", "valid"),
            ["A ferry sank.", "All swam."],
            ["Ferry sinks", "No one hurt"],
        )
        for name, split in names.items()
    )


def test_stories_without_their_lists_say_that_the_split_is_not_the_published_one(tmp_path, caplog):
    read(tmp_path, {"cnn/stories/a.story": "A ferry sank.\n\n@highlight\n\nFerry sinks\n"})
    assert "1 of 1 stories" in caplog.text and "not the published" in caplog.text


def test_gems_domains_in_one_folder_are_not_merged(tmp_path):
    for name in ("train-film.jsonl", "test-film.jsonl", "train-animal.jsonl"):
        (tmp_path / name).touch()
    with pytest.raises(UserError, match=r"several domains \(animal, film\).*\*animal\*"):
        wikicatsum.corpus_files(str(tmp_path))
    assert len(wikicatsum.corpus_files(str(tmp_path / "*film*"))) == 2


def test_twags_label_files_lose_their_joins_and_links(tmp_path):
    (tmp_path / "labels").write_text(
        "Plot\t\tShe sails to [[Sarn (town)|Sarn]].::;=== End ===::;[[Ada]] waits.\n"
    )
    assert list(wikicatsum.read_label_file(tmp_path / "labels")) == [
        (1, "Plot", "She sails to Sarn.\n\nAda waits.")
    ]


def test_missing_splits_are_made_and_stated_ones_kept(tmp_path):
    table = "source,summary\n" + "".join(f"text {n},gist\n" for n in range(300))
    made = Counter(row["split"] for row in read(tmp_path / "a", {"all.csv": table}))
    assert 15 < made["valid"] < 45 and 15 < made["test"] < 45
    both = read(tmp_path / "b", {"train.csv": table, "test.csv": "source,summary\nx,y\n"})
    assert Counter(row["split"] for row in both) == {
        "train": 300 - made["valid"],
        "valid": made["valid"],
        "test": 1,
    }


def test_the_split_of_a_title_never_moves():
    # From `printf TITLE | sha256sum`: the first eight bytes, modulo ten.
    assert [hashed_split(title) for title in ("Brask", "Ondry", "Dorrel")] == [
        "train",
        "valid",
        "test",
    ]


def test_wikicatsum_as_released_with_twags_ignore_list(tmp_path):
    files = {
        "test.src": "reed moth <EOT> a moth . <EOP> of fens .\nskip <EOT> me\nno title here\n",
        "test.tgt": "it is a moth . <SNT> it flies .\nskipped\nuntitled .\n",
        "test.bow.src": "bag\n",
        "test.bow.tgt": "bag\n",
        "test_ignoredIndices.log": "1\n",
    }
    examples = read(tmp_path, files, "wikicatsum")
    assert [row["title"] for row in examples] == ["reed moth", ""]
    assert essentials(examples) == [
        ("test-1", "test", ["a moth .", "of fens ."], ["it is a moth .", "it flies ."]),
        ("test-3", "test", ["no title here"], ["untitled ."]),
    ]


@pytest.mark.parametrize(
    "summary",
    [
        {"text": ["a .", "b ."], "topic": [1, 2]},
        [{"text": "a .", "topic": 1}, {"text": "b .", "topic": 2}],
    ],
)
def test_wikicatsum_from_gem(tmp_path, summary):
    record = {
        "id": "7",
        "title": "reed moth",
        "paragraphs": ["p", "q"],
        "summary": summary,
        "target": "x",
    }
    examples = read(tmp_path, {"validation-animal.jsonl": json.dumps(record)}, "wikicatsum")
    assert essentials(examples) == [("7", "valid", ["p", "q"], ["a .", "b ."])]


def test_long_sources_keep_the_paragraphs_about_the_title():
    paragraphs = ["menu home shop", "a moth flew by", "filler words here", "the reed moth rests"]
    assert cut_to_budget("Reed moth", paragraphs, 14) == paragraphs
    assert cut_to_budget("Reed moth", paragraphs, 8) == paragraphs[1::2]
    assert cut_to_budget("Reed moth", paragraphs, 3) == ["the reed moth"]
    assert cut_to_budget("", paragraphs, 7) == paragraphs[:2]


@pytest.mark.parametrize("infobox", [True, False])
def test_an_article_is_its_body_without_lead_headings_or_references(tmp_path, infobox):
    text = (
        "{{Infobox film|director=Ada}}It is a film. It is long.\n== Plot ==\nOne. Two.\n\nThree.\n"
        "== Notes ==\nNote.\n=== Books ===\nBook.\n== Legacy ==\nFour."
    )
    (tmp_path / "dump").write_bytes(dump([page("A", text), page("Stub", "Only a lead.", 2)]))
    parse_dump(str(tmp_path / "dump"), tmp_path / "articles", Selection())
    from_articles(
        articles=tmp_path / "articles",
        dropped=list(DROPPED_LABELS),
        settings=Examples(infobox=infobox),
        examples=tmp_path / "examples",
    )
    (row,) = rows(tmp_path / "examples")
    assert row["summary"] == ["It is a film.", "It is long."]
    assert row["paragraphs"] == ["One. Two.", "Three.", "Four."] + ["Director: Ada."] * infobox
    assert row["sentence_starts"][0] == [0, 5]


def test_a_share_thins_every_split_and_a_larger_one_only_adds(tmp_path):
    lines = (json.dumps({"source": f"Ferry {n} left.", "summary": "Gone"}) for n in range(1000))
    files = {"a.jsonl": "\n".join(lines)}
    small, large = (
        {(row["paragraphs"][0], row["split"]) for row in read(tmp_path, files, share=share)}
        for share in (0.2, 0.5)
    )
    assert small < large and 160 < len(small) < 240 and 450 < len(large) < 550
    assert {split for _, split in small} == {"train", "valid", "test"}
    with pytest.raises(UserError, match="keeps no example; raise it"):
        read(tmp_path, files, share=1e-9)
