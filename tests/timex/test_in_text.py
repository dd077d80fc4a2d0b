"""Finding and anchoring from raw text, with the shipped model."""

import pytest
from support import tiny

import spacy_temporal

TODAY = "2022-03-09"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("The mill closed on Friday.", ["2022-03-04"]),
        ("The bus came in at 5 this morning.", ["2022-03-09T05:00"]),
        ("He rang at 9 last night.", ["2022-03-08T21:00"]),
        ("We walked there on Sunday before last.", ["2022-02-27"]),
        ("We landed three weeks ago last Monday.", ["2022-02-14"]),
        ("I shall see them in five days' time.", ["2022-03-14"]),
        ("She was born on the ninth of June,1811.", ["1811-06-09"]),
        ("We sailed on the 6th of Febry 1790.", ["1790-02-06"]),
        ("The lease fell in at Candlemas 1801.", ["1801-02-02"]),
        (
            "He fled on 2 May 1722, and was tried on 9 March following.",
            ["1722-05-02", "1723-03-09"],
        ),
        ("The parcel was sent on 24.11.98 by air.", ["1998-11-24"]),
        ("About 1940 hours on Monday I saw the van.", ["2022-03-07T19:40"]),
        ("It burned on Monday. We arrived 1915 hours.", ["2022-03-07", "2022-03-07T19:15"]),
        ("The pilot had flown about 1940 hours.", ["PT1940H"]),
        ("The mill will close on Friday.", ["2022-03-11"]),
        ("The vote was postponed until Monday.", ["2022-03-14"]),
        ("They will ignore Tuesday's ruling.", ["2022-03-08"]),
        ("The barn burned on 31 May 1820. The next day it rained.", ["1820-05-31", "1820-06-01"]),
        ("She sailed on 20 December 1850. On 4 January she landed.", ["1850-12-20", "1851-01-04"]),
        ("The firm, founded in 1950, hired her in January.", ["1950", "2022-01"]),
        ("It snowed between 3 and 6 April 1888.", ["1888-04-03", "1888-04-06"]),
        ("The war ran from 264 to 241 BC.", ["BC0264", "BC0241"]),
        ("We met at 4 pm on Monday.", ["2022-03-07T16:00"]),
        (
            "At 15:30 local time (1430 UTC) on Monday it burned.",
            ["2022-03-07T15:30", "2022-03-07T14:30", "2022-03-07"],
        ),
        (
            "A pipe burst on Monday. It flooded the road at 5 pm.",
            ["2022-03-07", "2022-03-07T17:00"],
        ),
        ("He left in June last year.", ["2021-06"]),
        ("Talks begin in the week of March 21.", ["2022-W12"]),
        ("The storm was expected to arrive on Tuesday.", ["2022-03-08"]),
        ("The storm is forecast to arrive on Saturday.", ["2022-03-12"]),
        ("The board raised the fee, effective May 1.", ["2022-05-01"]),
        ("Prices rose in recent years.", ["PXY"]),
        ("They were trapped for hours.", ["PTXH"]),
        ("She won the marathon in 2:21:40.", []),
        (
            "Bo Ek died yesterday. He was born in 1940, married in 1965, moved in 1971 and "
            "retired in 2005. He last spoke in public on February 2.",
            ["2022-03-08", "1940", "1965", "1971", "2005", "2022-02-02"],
        ),
        (
            "I'm in Oslo on Friday and Monday, home again Tuesday.",
            ["2022-03-11", "2022-03-14", "2022-03-15"],
        ),
        ("I caught the 06:45 ferry on Monday.", ["2022-03-07T06:45", "2022-03-07"]),
        ("The pump was stopped on 14.02.2020 08:05 by a fitter.", ["2020-02-14T08:05"]),
        ("We docked at 11 p.m. last night.", ["2022-03-08T23:00"]),
        ("He called day before yesterday.", ["2022-03-07"]),
        ("She rang yesterday evening at 7 and left.", ["2022-03-08T19:00"]),
        ("Rent is due on the first Monday of next month.", ["2022-04-04"]),
        ("Work starts in the week beginning 2 May.", ["2022-W18"]),
        ("The mill closed in the third week of 2016.", ["2016-W03"]),
        ("They met in April of '88.", ["1988-04"]),
        ("The talks took two hours and a half.", ["PT2H30M"]),
        ("He wrote the 2014 HR Policy.", ["2014"]),
        ("Write to us at 1987 Mill Lane, or ring 555 2019.", []),
        ("We wed in May 1901, and moved the following spring.", ["1901-05", "1902-SP"]),
        ("She left on 25 March, however, 1790.", ["1790-03-25", "1790"]),
        ("He toured between June and July in 1974.", ["1974-06", "1974-07"]),
        ("The van goes for repair next Wednesday.", ["2022-03-16"]),
        (
            "I rented it in July 2019. Your letter of 2 March is wrong.",
            ["2019-07", "2022-03-02"],
        ),
        (
            "On 4 May 2020 we anchored at 2310 hrs. At 0140 hrs the cable parted.",
            ["2020-05-04", "2020-05-04T23:10", "2020-05-05T01:40"],
        ),
        ("We sailed in the early morning hours of 3 May 1850.", ["1850-05-03TMO"]),
        ("The fort fell on the night of June 9, 1811.", ["1811-06-09TNI"]),
        ("The mail came yesterday (March 7).", ["2022-03-07", "2022-03-07"]),
        ("I met her the other evening.", ["PAST_REF"]),
        ("The siege of 1779-1783 failed.", ["1779", "1783"]),
        (
            "The war of 1812-14 ended, and we met on 3-5 May 1820.",
            ["1812", "1814", "1820-05-03", "1820-05-05"],
        ),
        (
            "We left on 2 May 1850. On the 4th at midnight it sank.",
            ["1850-05-02", "1850-05-04T24:00"],
        ),
        ("At six in the morning of June 3rd, 1850, we rose.", ["1850-06-03T06:00"]),
        ("We camped on the weekend of 12 February.", ["2022-W06-WE"]),
        ("She was born on a Friday in May 1901.", [None, "1901-05"]),
        ("He wed in May 1901. He died two months after that.", ["1901-05", "1901-07"]),
        ("Ring me tmrw at 915am. I waited 3hrs.", ["2022-03-10T09:15", "PT3H"]),
        ('She appeared on "48 Hours" on Monday.', ["2022-03-07"]),
        ("> The boiler in the flat upstairs broke down again last\n> Friday.", ["2022-03-04"]),
        ("I shall not be home before January.", ["2023-01"]),
        ("We have not met since the 20th of April.", ["2021-04-20"]),
        ("They may march to room 1914 with Mrs May.", []),
    ],
)
def test_context_chooses_the_value(read, text, values):
    assert [time.value for time in read(text, TODAY).times] == values


def test_a_books_own_year_is_not_that_of_its_story(read):
    life = " ".join(f"She wrote a book in {year}." for year in range(1840, 1850))
    assert read(f"She sailed in May. {life}", "1883").times[0].value is None


def test_a_little_local_history_leaves_a_traveller_in_the_documents_year(read):
    text = "We landed on 3 July. The fort was built in 1620, burned in 1700 and sold in 1780."
    assert read(text, "1904").times[0].value == "1904-07-03"


def test_with_no_document_date_a_relative_time_stays_unresolved(read):
    times = read("The mill closed yesterday, and reopens on Friday.").times
    assert [(time.text, time.value) for time in times] == [("yesterday", None), ("Friday", None)]


def test_day_first_is_a_setting_and_is_saved(tiny_model, tmp_path):
    nlp = spacy_temporal.load(tiny_model, only=["times"], config={"timex": {"day_first": True}})
    nlp.to_disk(tmp_path)
    result = spacy_temporal.load(tmp_path)(tiny.TEXT.replace("Monday", "03/04/2021"))._.temporal
    assert [time.value for time in result.times] == ["2021-04-03"]
    assert not result.events
