"""What a failed request is taken to mean, against real sockets."""

import asyncio
import gzip
import socket
import ssl
import threading
from contextlib import closing

import httpx2
import pytest
import trustme

from testbed.servers import free_port
from testbed.web import Reply, Service
from tickets.domain.errors import OutcomeUnknown, PermanentError, TransientError
from tickets.integrations.http.client import MAX_ANSWER_BYTES, new_client, request
from tickets.integrations.http.transport import Transport

SECRET = "/refunds?key=s3cret"


class Scripted(Service):
    def __init__(self, *replies):
        self.replies, self.requests = iter(replies), []
        super().__init__()

    def answer(self, request):
        self.requests.append(request)
        return next(self.replies)


def send(*calls, client=new_client, seconds=10, **options):
    """The answer to the last call. All are made on one client."""

    async def each():
        async with client() as http:
            return [await request(http, *call, seconds, **options) for call in calls][-1]

    return asyncio.run(each())


def failure(*calls, **options):
    with pytest.raises(TransientError) as raised:
        send(*calls, **options)
    assert "s3cret" not in str(raised.value)
    return raised.value


@pytest.fixture
def raw():
    """Start a server that answers one request with these bytes, and hangs up."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def start(answer, tls=None):
            def serve():
                connection = listener.accept()[0]
                try:
                    connection = tls.wrap_socket(connection, True) if tls else connection
                except OSError:
                    return
                with connection:
                    connection.recv(2**16)
                    connection.sendall(answer)

            threading.Thread(target=serve, daemon=True).start()
            return f"{'https' if tls else 'http'}://127.0.0.1:{listener.getsockname()[1]}{SECRET}"

        yield start


@pytest.mark.parametrize("method", ["GET", "PUT", "POST"])
def test_a_request_on_a_kept_connection_that_drops_is_in_doubt_and_not_sent_again(method):
    with closing(Scripted(Reply(), None, Reply())) as service:
        error = failure(("GET", service.url), (method, service.url + SECRET))
    assert (type(error), len(service.requests)) == (OutcomeUnknown, 2)


def test_a_refused_connection_is_known_to_have_sent_nothing():
    assert type(failure(("POST", f"http://127.0.0.1:{free_port()}{SECRET}"))) is TransientError


def test_a_handshake_that_hangs_is_known_to_have_sent_nothing():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        error = failure(("POST", f"https://127.0.0.1:{silent.getsockname()[1]}{SECRET}"), seconds=2)
    assert (type(error), str(error)) == (TransientError, "ConnectTimeout")


@pytest.mark.parametrize(
    "answer",
    [
        b"",
        b"SSH-2.0\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Le",
        b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 2\r\n\r\n{}",
    ],
)
def test_a_broken_answer_leaves_the_outcome_unknown(raw, answer):
    assert type(failure(("POST", raw(answer)))) is OutcomeUnknown


@pytest.mark.parametrize("trusted", [True, False])
def test_a_certificate_is_checked(raw, trusted):
    authority, server = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(server)
    call = ("GET", raw(b"HTTP/1.1 204 No Content\r\n\r\n", server))
    if trusted:
        authority.configure_trust(tls := ssl.create_default_context())
        assert send(call, client=lambda: httpx2.AsyncClient(transport=Transport(tls))).is_success
    else:
        error = failure(call)
        assert type(error) is TransientError
        assert "certificate" in str(error)


def test_a_request_goes_as_written_and_its_answer_comes_back_whole():
    headers = {"content-encoding": "gzip", "location": "/elsewhere", "x-policy": "x" * 20_000}
    with closing(Scripted(Reply(302, gzip.compress(b"moved"), headers))) as service:
        path = "/orders/%2E%2E/a%2Fb?email=a%2Bb%40example.com"
        response = send(("POST", service.url.replace("//", "//ana:pw@") + path), content=b"\xff")
    [sent] = service.requests
    assert (sent.path, sent.raw, sent.headers["content-type"]) == (path, b"\xff", None)
    assert sent.headers.get_all("authorization") == ["Basic YW5hOnB3"]
    assert (response.status_code, response.text) == (302, "moved")


def test_a_body_that_comes_in_parts_goes_whole():
    async def parts():
        yield b"one "
        yield b"two"

    with closing(Scripted(Reply())) as service:
        send(("POST", service.url), content=parts(), headers={"X-Name": "Ana"})
    [sent] = service.requests
    assert (sent.raw, sent.headers["transfer-encoding"]) == (b"one two", None)
    assert "X-Name" in list(sent.headers)


def test_a_header_cannot_start_another():
    with closing(Scripted(Reply())) as service:
        failure(("GET", service.url), headers={"x-name": "s3cret\r\nx-admin: yes"})
    assert service.requests == []


def test_a_proxy_in_the_environment_is_used(monkeypatch):
    target = f"http://127.0.0.1:{free_port()}/orders"
    with closing(Scripted(Reply())) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        send(("GET", target))
    assert [each.path for each in proxy.requests] == [target]


@pytest.mark.parametrize("proxied", [False, True])
@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_an_answer_is_refused_one_byte_past_the_limit(monkeypatch, proxied, encoding):
    def reply(size):
        body = gzip.compress(bytes(size), 1) if encoding == "gzip" else bytes(size)
        return Reply(200, body, {"content-encoding": encoding})

    large = reply(MAX_ANSWER_BYTES + 1)
    with closing(Scripted(reply(MAX_ANSWER_BYTES), large, large)) as service:
        if proxied:
            monkeypatch.setenv("http_proxy", service.url)
            monkeypatch.setenv("no_proxy", "")
        assert send(("GET", service.url)).content == bytes(MAX_ANSWER_BYTES)
        with pytest.raises(PermanentError, match="the answer is over 32 MiB"):
            send(("GET", service.url))
        assert type(failure(("POST", service.url + SECRET))) is OutcomeUnknown
    assert [each.path.startswith("http:") for each in service.requests] == [proxied] * 3


def test_the_rest_of_an_answer_past_the_limit_is_not_waited_for(raw):
    head = b"HTTP/1.1 200 OK\r\nContent-Length: 400000000\r\n\r\n"
    assert "over 32 MiB" in str(failure(("POST", raw(head + bytes(MAX_ANSWER_BYTES + 1)))))
