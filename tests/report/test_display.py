"""One list of parts, as text and as HTML."""

from ludosim.report.display import Displayed, Heading, Paragraph, TextTable

NAME = "<b>[red]:smile:"


class Result(Displayed):
    warnings = (NAME,)

    def _parts(self):
        return [Heading(NAME), TextTable([NAME], ["wins"], [(NAME, 3)]), Paragraph(NAME), NAME]


def test_a_users_name_stays_text_in_every_part():
    assert repr(Result()).count(NAME) == 6
    assert Result()._repr_html_().count("&lt;b&gt;[red]:smile:") == 6
