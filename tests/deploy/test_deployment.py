"""The Dockerfile and the Compose file against the commands that they run, and TLS to Redis."""

import json
import re
import subprocess
import sys
import tomllib
from contextlib import closing

import pytest
import trustme
import typer
import yaml

from testbed.processes import ROOT, Deployment
from testbed.servers import Redis, free_port
from testbed.web import Reply, Service
from tests.conftest import started
from tickets.cli.main import app
from tickets.config.environment import Environment
from tickets.config.load import load_config
from tickets.integrations.shops.woocommerce.config import WooCommerceConfig
from tickets.web.api import health

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
IMAGE_CHECK, IMAGE_COMMAND = map(json.loads, re.findall(r"^ *CMD (.*)", DOCKERFILE, re.MULTILINE))


def options(service):
    name, *arguments = SERVICES[service].get("command", IMAGE_COMMAND)
    return typer.main.get_command(app).commands[name].make_context(name, arguments).params


@pytest.mark.parametrize(("service", "prefix"), [("server", ""), ("worker", "metrics_")])
def test_a_service_listens_where_it_is_checked_and_reached(service, prefix):
    given, definition = options(service), SERVICES[service]
    host, port = given[f"{prefix}host"], str(given[f"{prefix}port"])
    assert host == "0.0.0.0"
    assert definition.get("ports", definition.get("expose")) in ([port], [f"127.0.0.1:8000:{port}"])
    assert (
        f"'127.0.0.1', {port})" in definition.get("healthcheck", {"test": IMAGE_CHECK})["test"][-1]
    )


def test_the_images_health_check_fails_unless_the_server_is_ready():
    class Server(Service):
        def answer(self, request):
            assert request.path in [route.path for route in health.router.routes]
            return Reply(statuses.pop(0), {})

    statuses, server = [200, 503], Server()
    code = IMAGE_CHECK[-1].replace("8000", server.url.rpartition(":")[2])
    exits = [subprocess.run([sys.executable, "-c", code]).returncode for _ in range(2)]
    server.close()
    assert exits == [0, 1]


def test_compose_sets_variables_that_exist_and_has_no_default_password():
    ours = {name for name in SERVICES["worker"]["environment"] if name.startswith("DESKHAND_")}
    assert ours <= {f"DESKHAND_{name.upper()}" for name in Environment.model_fields}
    assert set(re.findall(r"\$\{\w*PASSWORD(..)", json.dumps(SERVICES))) == {":?"}
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["server"]


def test_a_worker_is_given_time_for_a_run_and_the_slowest_payment():
    run = max(kind.timeout_seconds for kind in load_config(ROOT / "agents_config").types.values())
    payment = WooCommerceConfig.model_fields["timeout_seconds"].default
    assert int(SERVICES["worker"]["stop_grace_period"].removesuffix("m")) * 60 > run + payment


def test_the_builder_is_sent_what_the_wheel_needs_and_no_more():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {*wheel["packages"], *wheel["force-include"], project["project"]["readme"]}
    rules = [r for r in (ROOT / ".dockerignore").read_text().splitlines() if r[0] != "#"]
    assert rules[0] == "*"
    assert {r[1:] for r in rules if r[0] == "!"} == needed | {"pyproject.toml", "requirements.txt"}


def test_rediss_checks_the_certificate(deskhand, tmp_path, monkeypatch):
    authority, port = trustme.CA(), free_port()
    trusted, own = tmp_path / "ca.pem", tmp_path / "redis.pem"
    authority.cert_pem.write_to_path(trusted)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
    tls = {"port": port, "cert-file": own, "key-file": own, "auth-clients": "no"}
    with started(Redis, *(part for key in tls for part in (f"--tls-{key}", str(tls[key])))):
        url = f"rediss://127.0.0.1:{port}/0"
        monkeypatch.setenv("DESKHAND_BROKER_URL", url)
        assert "CERTIFICATE_VERIFY_FAILED" in deskhand("check", "--connect", status=1).out
        monkeypatch.setenv("DESKHAND_BROKER_URL", f"{url}?ssl_ca_certs={trusted}")
        assert "broker: ok" in deskhand("check", "--connect").out


@pytest.mark.slow
def test_a_server_that_does_not_start_shows_its_log(tmp_path):
    with (
        closing(Deployment(tmp_path, "nonsense")) as live,
        pytest.raises(ChildProcessError) as info,
    ):
        live.serve()
    assert "DESKHAND_DATABASE_URL" in info.value.__notes__[0]
