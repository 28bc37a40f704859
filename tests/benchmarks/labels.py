"""How far the labels agree with their second labels, and how well the model is calibrated."""

from collections import Counter, defaultdict

from sklearn.metrics import roc_auc_score

from extraction.extractors.builtin.judge.model import LearnedJudge
from review.agreement.kappa import Agreement
from training.reports import SHARED, labelled, real_samples
from training.train import labelled_sentences, without_each_decade


def agreement():
    rows = [row for some in labelled(SHARED).values() for row in some.values()]
    print(len(rows), "labels:", dict(Counter(row["label"] for row in rows).most_common()))
    twice = [(row["label"], row["second_label"]) for row in rows if row["second_label"]]
    enacted = [(first == "enacted", second == "enacted") for first, second in twice]
    for name, pairs in (("the label", twice), ("enacted or not", enacted)):
        same = Agreement.of(pairs)
        print(f"{name}: {same.agreed} of {same.count} agree, kappa {same.kappa:.2f}")


def calibration():
    """Each sentence counts for as many candidates as it stands for."""
    scored, bands = [], defaultdict(Counter)
    for samples, model in without_each_decade(list(real_samples(SHARED))):
        chances = {sample: LearnedJudge(sample.describer, model).chances for sample in samples}
        for sample, index, row in labelled_sentences(samples):
            scored.append((row["label"] == "enacted", chances[sample][index], float(row["weight"])))
    for is_enacted, chance, weight in scored:
        bands[int(chance * 5)].update(all=weight, said=weight * chance, true=weight * is_enacted)
    truth, said, weights = zip(*scored, strict=True)
    print(f"{len(scored)} sentences, AUC {roc_auc_score(truth, said, sample_weight=weights):.2f}")
    print("candidates", "mean probability", "share enacted", sep="\t")
    for _, band in sorted(bands.items()):
        shares = (f"{band[key] / band['all']:.2f}" for key in ("said", "true"))
        print(round(band["all"]), *shares, sep="\t")


if __name__ == "__main__":
    agreement()
    calibration()
