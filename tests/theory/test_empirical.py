"""Confusion tables and ROC curves, against counting by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bayesnotes as bn

TRUTH = ["ill", "well", "well", "ill", "well", "ill", "well"]


def test_errors_and_rejections():
    decided = ["ill", "ill", "ask", "well", "well", "well", "well"]
    table = bn.confusion_table(TRUTH, decided, classes=["ill", "well"])
    assert (table.classes, table.actions) == (("ill", "well"), ("ill", "well", "ask"))
    assert table.counts.tolist() == [[1, 2, 0], [1, 2, 1]]
    assert table.class_errors == approx([2 / 3, 1 / 4])
    assert (table.error, table.rejected) == approx((3 / 7, 1 / 7))
    assert "error 0.428571 (3 of 7), rejected 0.142857" in repr(table)


def test_a_class_that_is_never_chosen_keeps_its_column():
    table = bn.confusion_table([0, 1, 2, 2], [2, 2, "reject", 2.0])
    assert table.actions == (0, 1, 2, "reject")
    assert table.counts.tolist() == [[0, 0, 1, 0], [0, 0, 1, 0], [0, 0, 1, 1]]


def test_actions_that_name_no_class_have_no_error():
    table = bn.confusion_table(TRUTH, ["treat"] * 3 + ["wait"] * 4)
    assert table.counts.tolist() == [[1, 2], [2, 2]]
    assert "decide treat" in repr(table)
    for name in ("error", "class_errors"):
        with pytest.raises(ValueError, match="names a class"):
            getattr(table, name)


def test_a_label_that_is_never_true_may_be_a_class_or_a_rejection():
    truth, decided = list("aabb"), list("accb")
    table = bn.confusion_table(truth, decided)
    assert table.counts.tolist() == [[1, 0, 1], [0, 1, 1]]
    assert "if it is a rejection" in repr(table)
    for name in ("error", "class_errors", "rejected"):
        with pytest.raises(ValueError, match="'c' is decided.*if it is a class.*a rejection"):
            getattr(table, name)
    assert bn.confusion_table(truth, decided, classes=list("abc")).error == 0.5
    assert bn.confusion_table(truth, decided, classes=list("ab")).rejected == 0.5


def test_the_risk_matches_the_loss_by_name():
    decided = ["ill", "ill", "ask", "well", "well", "well", "well"]
    loss = bn.Loss(
        [[2, 0, 1], [0, 10, 3]],
        rows="class",
        actions=["ill", "well", "ask"],
        classes=["well", "ill"],
    )
    assert bn.confusion_table(TRUTH, decided).risk(loss) == approx((2 + 1 + 10 + 10) / 7)
    with pytest.raises(ValueError, match="loss has no action 'wait'"):
        bn.confusion_table(TRUTH, ["wait"] * 7).risk(loss)


def test_a_loss_with_no_names_needs_a_known_order():
    loss, decided = bn.Loss([[0, 1], [5, 0]], rows="action"), ["well"] * 7
    with pytest.raises(ValueError, match="classes="):
        bn.confusion_table(TRUTH, decided).risk(loss)
    assert bn.confusion_table(TRUTH, decided, classes=["ill", "well"]).risk(loss) == 15 / 7
    assert bn.confusion_table(TRUTH, decided, classes=["well", "ill"]).risk(loss) == 3 / 7
    assert bn.confusion_table([1, 2], [2, 2]).risk(loss) == 5 / 2


@pytest.mark.parametrize(("no", "yes"), [(0, 1), (-1, 1), (False, True)])
def test_numbers_for_yes_and_no_do_not_show_which_class_is_first(no, yes):
    truth, table = [no, no, yes, yes], [[0, 1], [5, 0]]
    counted, unnamed = bn.confusion_table(truth, [no] * 4), bn.Loss(table, rows="action")
    with pytest.raises(ValueError, match="classes="):
        counted.risk(unnamed)
    with pytest.raises(ValueError, match="classes="):
        bn.choose_threshold(truth, [1, 3, 2, 4], yes, loss=unnamed)
    named = bn.Loss(table, rows="action", classes=[yes, no])
    assert counted.risk(named) == 2 * 5 / 4
    assert bn.choose_threshold(truth, [1, 3, 2, 4], yes, loss=named) == 2


def test_a_label_that_is_only_ever_decided_is_not_taken_for_a_rejection():
    with pytest.raises(ValueError, match="'b' is decided but is never the true class"):
        _ = bn.confusion_table(list("aaaa"), list("bbbb")).rejected


def test_a_class_with_no_rows_can_be_named():
    table = bn.confusion_table(["b", "b"], ["a", "b"], classes=["b", "a"])
    assert (table.error, table.rejected, table.counts.tolist()) == (0.5, 0, [[1, 1], [0, 0]])
    assert table.class_errors == approx([0.5, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("truth", "decided", "classes", "message"),
    [
        (["a", "b"], ["a"], None, "as many rows, not 2 and 1"),
        ([], [], None, "truth must hold one label"),
        (["a", "b"], ["a", None], None, "decided has a missing label in row 1"),
        (["a", "b"], ["A", "b"], None, "'A' and 'a' differ only"),
        ([0, 1], np.array([0, "reject"]), None, "'0' and 0 differ only"),
        (["a", "b"], np.eye(2), None, "decided must hold one label"),
        (["a", "b"], ["a", "b"], ["a", "c"], "truth: unknown name 'b'"),
        (["a", "b"], ["a", "b"], "ab", "classes must be a list"),
        (np.arange(2000), np.arange(2000), None, "not measurements"),
        (pd.Series([0, 1]), pd.Series([0, 1])[::-1], None, "different orders"),
        (pd.Series([0, 1]), pd.Series([0, 1], [1, 2]), None, "different row labels"),
    ],
)
def test_bad_tables(truth, decided, classes, message):
    with pytest.raises(ValueError, match=message):
        bn.confusion_table(truth, decided, classes=classes)


SCORES = st.sampled_from([-np.inf, -1, -0.0, 0.0, 0.5, 0.5 + 1e-12, 0.5 + 2e-12, 1e308, np.inf])


@given(st.lists(SCORES, min_size=1), st.lists(SCORES, min_size=1))
def test_the_curve_is_what_its_thresholds_give(ill, others):
    truth = ["ill"] * len(ill) + (["well", "unsure"] * len(others))[: len(others)]
    curve = bn.roc_curve(truth, ill + others, "ill")
    assert list(curve.thresholds[1:]) == sorted(set(ill + others), reverse=True)
    for group, rates in ((ill, curve.detections), (others, curve.false_alarms)):
        assert list(rates) == [np.mean(np.array(group) >= t) for t in curve.thresholds]
        assert (rates[0], rates[-1]) == (0, 1)
    wins = [(a > b) + (a == b) / 2 for a in ill for b in others]  # Mann and Whitney's count
    assert curve.area == approx(np.mean(wins), abs=1e-15)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32, object])
def test_tied_scores_make_one_sloping_step(dtype):
    curve = bn.roc_curve(TRUTH, np.array([1, 1, 0, 1, 0, 0, 0], dtype), "ill")
    assert list(zip(curve.false_alarms, curve.detections)) == [(0, 0), (1 / 4, 2 / 3), (1, 1)]
    assert curve.thresholds.tolist() == [np.inf, 1, 0]
    assert "area 0.708333" in repr(curve)


def test_a_long_curve_shows_briefly_and_its_label_stays_text():
    curve = bn.roc_curve(["<b>", "x"] * 500, np.arange(1000), "<b>")
    assert "11 of 1001 points" in repr(curve)
    assert "<b>" not in curve._repr_html_()


@pytest.mark.parametrize(
    ("truth", "scores", "positive", "message"),
    [
        ([0, 1], [0.1, np.nan], 1, "scores has NaN.*row 1"),
        ([0, 1], pd.Series([0.1, None], ["p", "q"]), 1, "row 'q'"),
        ([0, 1], np.eye(2), 1, "column of the positive class"),
        ([0, 1], ["a", "b"], 1, "scores must be real numbers"),
        ([0, 1], [0.1], 1, "as many rows"),
        ([0, 1], [0.1, 0.2], "1", r"positive must be one of \[0, 1\]"),
        ([0, 1], [0.1, 0.2], np.array([0, 1]), "positive must be one of"),
        ([1, 1], [0.1, 0.2], 1, "no false-alarm rate"),
    ],
)
def test_bad_curves(truth, scores, positive, message):
    with pytest.raises(ValueError, match=message):
        bn.roc_curve(truth, scores, positive)
