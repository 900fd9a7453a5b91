"""Naive Bayes, confusion tables, ROC curves and thresholds, side by side with scikit-learn.

Run `python benchmarks/counting.py`. It prints processor time, in milliseconds.
"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder
from threadpoolctl import threadpool_limits
from timing import race, show, times

import bayesnotes as bn

LOSS = bn.Loss([[0, 1], [5, 0]], rows="action", classes=["ill", "well"])


def peer_naive_bayes(words, numbers, y):
    encoder = OrdinalEncoder().fit(words)
    return encoder, CategoricalNB().fit(encoder.transform(words), y), GaussianNB().fit(numbers, y)


def peer_posterior(encoder, categorical, gaussian, words, numbers):
    joint = categorical.predict_joint_log_proba(encoder.transform(words))
    joint += gaussian.predict_joint_log_proba(numbers) - categorical.class_log_prior_
    return softmax(joint, axis=1)


def peer_risk(truth, decided):
    return (metrics.confusion_matrix(truth, decided) * LOSS.table.T).sum() / len(truth)


def peer_threshold(truth, scores):
    false_alarms, detections, thresholds = metrics.roc_curve(truth, scores, pos_label="ill")
    return thresholds[(false_alarms + 5 * (1 - detections)).argmin()]


def cases(rows):
    rng, names = np.random.default_rng(0), np.array(["well", "ill"], object)
    ill = np.arange(rows) % 2
    truth, scores = pd.Series(names[ill]), rng.normal(ill)
    decided = names[(scores > 0.5).astype(int)]
    words = pd.DataFrame({name: rng.choice(["red", "green", "blue"], rows) for name in "abc"})
    numbers = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("def"))
    X = words.join(numbers)
    fit, peer_fit = (
        partial(bn.fit_naive_bayes, X, truth),
        partial(peer_naive_bayes, words, numbers, truth),
    )
    posterior = partial(fit().posterior, X)
    peer = partial(peer_posterior, *peer_fit(), words, numbers)
    assert np.allclose(posterior(), peer(), atol=5 / rows)  # its variances divide by n, not n - 1
    choose = partial(bn.choose_threshold, truth, scores, "ill")
    roc = partial(metrics.roc_curve, truth, scores, pos_label="ill")
    return {
        "`fit_naive_bayes`": (fit, peer_fit),
        "its `posterior`": (posterior, peer),
        "`confusion_table` and `risk`": (
            lambda: bn.confusion_table(truth, decided).risk(LOSS),
            partial(peer_risk, truth, decided),
        ),
        "`roc_curve`": (partial(bn.roc_curve, truth, scores, "ill"), roc),
        "`choose_threshold`, loss": (partial(choose, LOSS), partial(peer_threshold, truth, scores)),
        "`choose_threshold`, confidence (peer: `roc_curve` alone)": (
            partial(choose, limit={"ill": 0.05}, confidence=0.95),
            roc,
        ),
    }


if __name__ == "__main__":
    show("work", "rows", "our ms", "peer's ms", "times faster", heading=True)
    with threadpool_limits(1):
        for rows in (200, 200_000):
            for work, (ours, peer) in cases(rows).items():
                mine, theirs = race(ours, [peer])
                spent = (f"{1000 * seconds:.3g}" for seconds in (mine, theirs))
                show(work, f"{rows:,}", *spent, times(theirs / mine))
