"""How commands find their config, logs and database."""

import getpass
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tickets.config.environment import Environment
from tickets.config.load import Config, load_config
from tickets.logs import configure_logs
from tickets.state.desk import Desk, open_desk


def configured(level: int = logging.WARNING) -> tuple[Environment, Config]:
    environment = Environment()
    config = load_config(environment.config_folder)
    configure_logs(level, customer_text=config.settings.logs.customer_text)
    return environment, config


def operator_name() -> str:
    """Who the audit log says is at the command line."""
    return f"cli:{getpass.getuser()}"


@contextmanager
def quiet_desk() -> Iterator[Desk]:
    """A desk with no worker and no broker. What it queues is found by a worker's sweeper."""
    environment, config = configured(logging.ERROR)
    desk = open_desk(config, environment.database_url.get_secret_value())
    with closing(desk.db):
        yield desk
