import pytest

from tickets.config.environment import BUNDLED_CONFIG
from tickets.config.load import load_config
from tickets.domain.errors import InputError
from tickets.integrations.http.client import new_client
from tickets.toolbox.load import load_tools


@pytest.fixture
def load(tmp_path):
    def write_and_load(main="", kind=None):
        (tmp_path / "config" / "types").mkdir(parents=True)
        (tmp_path / "config" / "deskhand.yaml").write_text(main)
        if kind is not None:
            (tmp_path / "config" / "types" / "own.yml").write_text(kind)
        config = load_config(tmp_path / "config")
        load_tools(config, new_client())
        return config

    return write_and_load


def test_an_empty_config_has_the_shipped_types_and_pays_nothing_by_itself(load):
    config = load()
    assert set(config.types) == {"inquiry", "order_query", "refund", "complaint"}
    assert (config.models["default"].protocol, config.settings.refunds.auto_approve_up_to) == (
        "rules",
        0,
    )


@pytest.mark.parametrize(
    ("variables", "protocol"),
    [
        ({}, "rules"),
        ({"OPENAI_API_KEY": "sk"}, "responses"),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:1/v1", "DESKHAND_MODEL": "m"}, "chat"),
        ({"OPENAI_API_KEY": "sk", "DESKHAND_MODEL": "rules"}, "rules"),
    ],
)
def test_the_shipped_config_reads_the_environment(monkeypatch, variables, protocol):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert load_config(BUNDLED_CONFIG).models["default"].protocol == protocol


def test_values_stay_as_typed_and_a_variable_is_never_yaml(load, monkeypatch):
    monkeypatch.setenv("NAME", "a: [b")
    main = "shop_name: ${NAME}\nrefunds:\n  auto_approve_up_to: ${UNSET:-0.10}\n  per_day: null"
    config = load(main, "examples: [no, 010]")
    rules = config.settings.refunds
    assert (config.settings.shop_name, str(rules.auto_approve_up_to), rules.per_day) == (
        "a: [b",
        "0.10",
        None,
    )
    assert config.types["own"].examples == ("no", "010")


def test_a_limit_left_blank_keeps_its_default(load):
    assert load("refunds:\n  per_day:\nworker:").settings.refunds.per_day == 1000


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join(['*' + old] * 9)}]\n"
    for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("main", "mistake"),
    [
        ("\nrefund: {}", "deskhand.yaml:2: refund: unknown key. Did you mean refunds?"),
        ("refunds:\n\n  per_dy: 1", ":3: refunds.per_dy: unknown key. Did you mean per_day?"),
        (
            "models:\n  a:\n    base_ur: x",
            ":3: models.a.base_ur: unknown key. Did you mean base_url?",
        ),
        (
            "shop:\n  kind: rest\n  url: http://a\n  tokn: x",
            ":4: shop.tokn: unknown key. Did you mean token?",
        ),
        ("shop:\n  kind: rset", ":2: shop.kind: unknown. Did you mean rest?"),
        ("shop:\n  kind: rest", ":1: shop.url: is required"),
        ("refunds:\n  auto_approve_up_to: -1", ":2: refunds.auto_approve_up_to: should be greater"),
        ("refunds:\n  per_day: .nan", ":2: refunds.per_day: should be a valid decimal"),
        ("refunds:\n  currency: null", ":2: refunds.currency: may not be null"),
        ("refunds:\n  per_day: 1\n  per_day: 2", ":3: refunds.per_day: is given twice"),
        ("retries:\n  delays_seconds: 3", ":2: retries.delays_seconds: should be a list"),
        ("a: b\n c: d", ":2: is not valid YAML"),
        ("- a", ":1: should be keys with values"),
        ("shop_name: ${NO_SUCH}", ":1: shop_name: the environment variable NO_SUCH is not set"),
        ("timezone: Mars/Base", ":1: timezone: invalid timezone"),
        ("models:\n  default: {name: gpt}", ":2: models.default: the model gpt needs an api_key"),
        ("default_type: refunds", "Did you mean refund?"),
        ("messages:\n  en:\n    handovr: x", ":3: messages.en.handovr: unknown message. Did you"),
        ("messages: {en: {handover: '{order.x}'}}", "cannot fill in {order.x}"),
        ("messages: {en: {confirm_refund: Sure}}", "must show {amount}"),
        (
            "models: {a: {api_key: k, name: own}}\nlimits: {cost_per_ticket: 1}",
            ":2: limits.cost_per_ticket: needs",
        ),
        pytest.param(BOMB, "has over 200000 values", id="bomb"),
        ("a: &a [*a]", "20 levels"),
    ],
)
def test_a_mistake_is_named_by_file_line_and_cause(load, main, mistake):
    with pytest.raises(InputError) as error:
        load(main)
    assert mistake in str(error.value)


@pytest.mark.parametrize(
    ("kind", "mistake"),
    [
        (
            "tools:\n  - list_orders\n  - refund_ordr",
            "own.yml:3: tools: unknown tool refund_ordr. Did you mean refund_order?",
        ),
        (
            "tools:\n  - {name: cancel_order, aproval: operator}",
            ":2: tools.aproval: unknown key. Did you mean approval?",
        ),
        ("tools:\n  - {name: cancel_order, approval: boss}", "should be 'operator' or 'customer'"),
        ("tools: [list_orders, list_orders]", "listed twice"),
        ("\nmodel: defualt", ":2: model: unknown model defualt. Did you mean default?"),
        ("max_turns: 0", ":1: max_turns: should be greater than 0"),
    ],
)
def test_a_mistake_in_a_type_is_named_too(load, kind, mistake):
    with pytest.raises(InputError) as error:
        load(kind=kind)
    assert mistake in str(error.value)


def test_a_bad_secret_is_not_repeated(load):
    with pytest.raises(InputError, match="api_key") as error:
        load("models: {default: {api_key: hunter22é}}")
    assert "hunter22" not in str(error.value)
