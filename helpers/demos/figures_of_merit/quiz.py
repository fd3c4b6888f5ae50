"""The self-check questions of lecture 6."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "A rule has TP = 30, FP = 10, FN = 20 and TN = 940. What is its precision?",
            [
                wrong("0.60", "That is the recall, 30 of the 50 events that really are positive."),
                right("0.75", "Of the 40 events that the rule selects, 30 are positive."),
                wrong("0.97", "That is the accuracy, which the 940 true negatives dominate."),
                wrong("0.01", "That is the false positive rate, 10 of the 950 negatives."),
            ],
        ),
        Question(
            "You raise the threshold. Which of these can go up?",
            [
                wrong("Recall", "Events only leave the selection, so TP cannot grow."),
                wrong("The false positive rate", "FP cannot grow, and FP + TN stays the same."),
                wrong("The AUC", "It sums up all thresholds, so it depends on none of them."),
                right("Precision", "A mixed selection gets purer when a negative leaves it."),
            ],
        ),
        Question(
            "You replace every score by its square root; all scores are positive. What happens to "
            "the ROC curve?",
            [
                right(
                    "Nothing",
                    "The order of the events is the same, so the same selections can be made.",
                ),
                wrong(
                    "It moves up, because scores between 0 and 1 grow.",
                    "A given threshold now selects more: another point of the same curve.",
                ),
                wrong(
                    "It moves down, because the scores are no longer good probabilities.",
                    "They are not, but the ROC curve sees only how the events are ranked.",
                ),
            ],
        ),
        Question(
            "A test is positive for 90% of ill people and 10% of healthy people. One person in "
            "100 is ill. About what share of those who test positive are ill?",
            [
                wrong("90%", "That would be so only if half of the people tested were ill."),
                wrong("1%", "That is the share before the test, and a positive test raises it."),
                right("8%", "Among 1,000 people there are 9 true and 99 false positives."),
            ],
        ),
        Question(
            "Missing a fault costs 9 times as much as a false alarm. Above what probability of a "
            "fault should you raise the alarm?",
            [
                wrong("0.9", "That swaps the costs. Costly misses call for a low threshold."),
                right("0.1", "At 0.1 both choices cost the same: 0.9 × 1 and 0.1 × 9."),
                wrong("0.5", "That minimises the number of mistakes, which is not their cost."),
            ],
        ),
        Question(
            "Of the events that a model scores near 0.9, only 70% are signal. What follows?",
            [
                wrong(
                    "Its AUC is 0.7.", "The AUC depends on the order of all scores, not on this."
                ),
                wrong("Its accuracy is 70%.", "Accuracy counts all events, and this is one bin."),
                right(
                    "It is too sure there.", "Calibrated scores would make that share about 90%."
                ),
            ],
        ),
        Question(
            "A tighter selection keeps half of the signal and a ninth of the background, which "
            "stays large. What happens to the significance?",
            [
                right(
                    "It grows 1.5 times.",
                    "The signal is halved, and the background's noise falls to a third.",
                ),
                wrong(
                    "It grows 4.5 times.",
                    "The noise is the square root of the background, not all of it.",
                ),
                wrong(
                    "It is halved.", "The excess is halved, but the noise that hides it falls more."
                ),
            ],
        ),
    )
