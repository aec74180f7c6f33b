"""The client of a chat endpoint, against a server that misbehaves."""

import socket
import threading
import time

import pytest

from chat_server import DROP, GARBAGE, serving
from ledesmith.backends.chat import Question, Reply
from ledesmith.backends.endpoint import Endpoint
from ledesmith.backends.replies import ReplyCache
from ledesmith.config.chat import ChatWriting
from ledesmith.config.schema import validate
from ledesmith.errors import UserError

KEY = "sk-never-to-be-shown"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with serving() as own:
        yield own


def endpoint(url, cache=None, **settings):
    return Endpoint(
        ChatWriting(**{"model": "scribe", "endpoint": url} | settings), ReplyCache(cache)
    )


def questions(*texts):
    return [Question([{"role": "user", "content": text}], 9) for text in texts]


def echo(asked):
    return asked["messages"][-1]["content"]


@pytest.mark.parametrize(
    "fault", [(500, {}), DROP, GARBAGE, (200, {"choices": []}), (200, [1]), (200, b"")]
)
def test_a_passing_fault_is_tried_again(server, fault):
    server.script = [fault]
    assert endpoint(server.url).replies(questions("a")) == [Reply("A reply.", False, 30, 7)]
    assert len(server.asked) == 2


def test_retry_after_is_obeyed(server):
    server.script = [(429, {}, {"Retry-After": 1})]
    endpoint(server.url).replies(questions("a"))
    assert server.asked[1]["time"] - server.asked[0]["time"] >= 1


def test_replies_keep_their_order_and_no_more_are_open_than_allowed(server):
    together = threading.Barrier(3)
    server.usual = lambda asked: (together.wait(10), echo(asked))[1]
    replies = endpoint(server.url, concurrency=3).replies(questions(*"abcdefghi"))
    assert [reply.text for reply in replies] == list("abcdefghi") and server.most_open == 3


def test_nothing_is_paid_for_twice_even_after_a_failure_or_at_the_same_time(server, tmp_path):
    server.script, server.usual = [echo, echo, (400, {})], echo
    with pytest.raises(UserError):
        endpoint(server.url, tmp_path, concurrency=1).replies(questions(*"abcd"))
    replies = endpoint(server.url, tmp_path).replies(questions(*"abcddd"))
    assert [reply.text for reply in replies] == list("abcddd")
    assert sorted(map(echo, server.asked)) == list("abccd")
    for file in tmp_path.rglob("*.json"):
        file.write_text("{")
    assert endpoint(server.url, tmp_path).replies(questions("a"))[0].text == "a"
    endpoint(server.url, tmp_path, request={"seed": 1, "max_tokens": None}).replies(questions("a"))
    assert server.asked[-1]["seed"] == 1 and "max_tokens" not in server.asked[-1]


@pytest.mark.parametrize(
    ("usual", "settings", "said"),
    [
        ("", {"model": "scribble"}, "has no model 'scribble'; did you mean 'scribe'"),
        (GARBAGE, {}, "no chat completion; correct the endpoint"),
        (
            (400, {"error": {"message": "maximum context length is 8"}}),
            {},
            "lower `evidence_words`",
        ),
        ((429, {}), {}, "lower `concurrency`"),
        ((500, {"error": {"message": f"bad {KEY}"}}), {}, r"500 \(bad …\); see the server's log"),
        ((307, {}, {"Location": "/elsewhere"}), {}, "307.*correct the endpoint"),
        (lambda asked: time.sleep(0.3) or DROP, {"timeout": 0.05}, "raise `timeout`"),
    ],
)
def test_a_lasting_fault_gives_its_remedy(server, monkeypatch, usual, settings, said):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.usual = usual
    with pytest.raises(UserError, match=said):
        endpoint(server.url, retries=0, **settings).probe()
    assert len(server.asked) == 1


def test_a_server_that_is_down_is_found_though_its_replies_are_cached(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(UserError, match="/v1: cannot be reached; start the server"):
            endpoint(url, tmp_path, retries=0).probe()


def test_the_key_comes_from_the_environment_and_is_never_shown(server, monkeypatch, tmp_path):
    server.key = KEY
    with pytest.raises(UserError, match="put the key in the environment variable OPENAI_API_KEY"):
        endpoint(server.url).probe()
    for wrong in (f"{KEY}-not", f"{KEY} é"):
        monkeypatch.setenv("MINE", wrong)
        with pytest.raises(UserError, match="MINE") as caught:
            endpoint(server.url, key_variable="MINE").probe()
        assert KEY not in str(caught.value)
    monkeypatch.setenv("MINE", f"{KEY}\n")
    endpoint(server.url, tmp_path, key_variable="MINE").probe()
    (kept,) = tmp_path.rglob("*.json")
    assert KEY not in kept.read_text()


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"endpoint": f"https://me:{KEY}@host.example/v1"}, "put a key in the environment"),
        ({"endpoint": f"https://host.example/v1?key={KEY}"}, "put a key in the environment"),
        ({"key_variable": KEY}, "never the key"),
        ({"api_key": KEY}, "unknown key"),
        ({"endpoint": "localhost:11434"}, "is no http"),
        ({"endpoint": "http://host.example", "evidence_words": 5000}, "lower `evidence_words`"),
    ],
)
def test_bad_settings_are_refused_without_being_repeated(settings, said):
    with pytest.raises(UserError, match=said) as caught:
        validate(ChatWriting, {"model": "m"} | settings, "config.yaml")
    assert KEY not in str(caught.value)
