import pytest

from fourcounts.expectations import label_lists


@pytest.mark.parametrize(
    ("single", "lists"),
    [
        (["bug", "ui"], ["bug|ui"]),
        (["Anger", "joy", "fear"], ["anger, Joy"]),
        (["docs"], ["bug;ui", "ui;bug"]),
        (['["joy"]'], ['["anger","fear"]']),
        (["[]"], ["['anger' 'fear']"]),
        (["[1]", "[3]"], ["[1, 3]"]),
        ([], ["[0, 1, 1]", "[1, 0, 0]"]),
        (["a", "b", "c"], ["a+b", "b+c"]),
        (["1", "2", "3"], ["1,2"]),
        (["sci/tech", "sports", "Food, drink", "Food", "R&D", "C++", "C"], []),
        (["sci/tech", "sci", "tech"], []),
        (["Yes", "Yes, always", "Yes, sometimes", "No", "Billing|Refund", "Billing"], []),
        (["1", "1,5", "2", "2,5", "5"], []),
        (["(0, 10]", "(10, 20]", "[20, 30]"], []),
        (["en/fr", "fr/en"], []),
    ],
)
def test_lists_are_told_from_labels_with_punctuation(single, lists):
    assert label_lists.among([*single, *lists]) == lists
