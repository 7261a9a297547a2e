from pathlib import Path

import pytest
import yaml

from tickets.text.similarity import Classifier

TYPES = Path(__file__).parents[2] / "agents_config" / "types"


@pytest.fixture(scope="module")
def shipped() -> dict[str, list[str]]:
    types = {path.stem: yaml.safe_load(path.read_text("utf-8")) for path in TYPES.glob("*.yaml")}
    return {name: [keys["description"], *keys.get("examples", [])] for name, keys in types.items()}


def best(classifier: Classifier, text: str) -> str:
    scores = classifier.scores(text)
    return max(scores, key=scores.__getitem__)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Do members get a discount?", "inquiry"),
        ("會員有折扣嗎", "inquiry"),
        ("where is it?", "order_query"),
        ("A1001的快递到哪里了", "order_query"),
        ("refund it", "refund"),
        ("I'd like this REFUNDED", "refund"),
        ("杯子碎了，退钱", "refund"),
        ("Such rude staff, I am appalled", "complaint"),
        ("你們的服務態度很差", "complaint"),
    ],
)
def test_shipped_types_are_told_apart(shipped: dict[str, list[str]], text: str, label: str) -> None:
    assert best(Classifier(shipped), text) == label


@pytest.mark.parametrize(
    "text",
    [
        "",
        "my order number is A1001",
        "订单号是A1001",
        "A1001",
        "#1001",
        "refund@example.com",
        "yes",
        "好的",
        "👍",
    ],
)
def test_text_with_no_subject_scores_zero(shipped: dict[str, list[str]], text: str) -> None:
    assert Classifier(shipped).scores(text) == dict.fromkeys(shipped, 0.0)


def test_a_type_with_one_text_competes_with_shipped_types(shipped: dict[str, list[str]]) -> None:
    own = {
        "repair": ["The customer wants a bicycle repaired or serviced."],
        "fit": ["预约上门安装"],
    }
    classifier = Classifier(shipped | own)
    assert best(classifier, "Can you repair my bicycle?") == "repair"
    assert best(classifier, "什么时候可以上门安装？") == "fit"
    assert best(classifier, "The customer wants a refund") == "refund"


def test_scores_run_from_nothing_shared_to_identical() -> None:
    classifier = Classifier(
        {"same": ["lost parcel"], "other": ["gift card"], "bare": [], "blank": [""]}
    )
    assert classifier.scores("Lost parcel!") == pytest.approx(
        {"same": 1, "other": 0, "bare": 0, "blank": 0}
    )


def test_only_the_start_of_a_long_text_is_read() -> None:
    assert Classifier({"refund": ["refund"]}).scores("z" * 50_000 + " refund") == {"refund": 0.0}
