from site_builder.site.reshape import finding_turns


def test_history_names_a_finding_only_when_it_becomes_clear_or_ceases_to_be():
    bias, skill = ["bias", None, "overrates_home"], ["skill", None, "better"]
    days = {"mon": [bias], "tue": [bias], "wed": None, "thu": [skill, bias], "fri": [skill]}
    history = [
        {"id": day, "headline": {"n": 1} if clear else {}, "clear_findings": clear or []}
        for day, clear in days.items()
    ]
    assert [(row["id"], row["topic"], row["verdict"]) for row in finding_turns({"history": history})] == [
        ("fri", "topic.bias", "no_longer_clear"),
        ("thu", "topic.skill", "better"),
        ("mon", "topic.bias", "overrates_home"),
    ]
