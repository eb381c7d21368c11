"""The listeners' one page: it shows the step that the test gives, and passes the answer back."""

import secrets
from dataclasses import asdict
from html import escape
from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from voicerank.arena.service import LONGEST_ANSWER, ListeningTest
from voicerank.arena.steps import Background, Consent, Finished, Prompt, Question, Reveal, ScreenedOut
from voicerank.dashboard.components import ui
from voicerank.dashboard.listener_server import GATE, running_test
from voicerank.errors import VoicerankError
from voicerank.wording import counted

_LANGUAGES = "Which of these languages do you speak fluently?"
_VERDICTS = {"a": "You preferred A.", "b": "You preferred B.", "both_good": "You found both good."}


def main() -> None:
    test = running_test()
    st.set_page_config(page_title=test.config.title, page_icon="🎧")
    st.html(f'<h1 dir="auto" style="font-size:1.6rem;padding:0;margin:0">{escape(test.config.title)}</h1>')
    try:
        # A browser that keeps no cookies is a new listener each time that it loads the page.
        browser = GATE.browser or st.session_state.setdefault("browser", secrets.token_hex(16))
        listener = test.join(browser, st.query_params.to_dict())
        if not (GATE.browser or GATE.is_open()):
            raise VoicerankError("This test needs cookies. Please allow them for this site, and reload the page.")
        GATE.admit()
        match test.step(listener):
            case Consent(text):
                _consent(test, listener, text)
            case Background() as asked:
                _background(test, listener, asked)
            case Question() as question:
                _question(test, listener, question)
            case Prompt() as prompt:
                _prompt(test, listener, prompt)
            case Finished() as finished:
                _finished(finished)
            case ScreenedOut():
                ui.headline("Thank you. The test ends here.")
                _paragraph("The beeps could not be heard clearly enough on this equipment or in this room.")
    except VoicerankError as error:
        ui.notice(str(error), problem=True)


def _paragraph(text: str) -> None:
    if text:
        st.html(f'<p dir="auto" style="white-space:pre-wrap;overflow-wrap:anywhere;margin:0">{escape(text)}</p>')


def _consent(test: ListeningTest, listener: str, text: str) -> None:
    _paragraph(text.strip())
    st.button("I agree", type="primary", on_click=test.consent, args=(listener,))
    ui.caption("If you do not agree, close this page.")


def _background(test: ListeningTest, listener: str, asked: Background) -> None:
    with st.form("background", border=False):
        languages = []
        if asked.languages:
            with st.container(gap="xsmall"):
                _paragraph(_LANGUAGES)
                languages = st.multiselect(_LANGUAGES, asked.languages, label_visibility="collapsed")
        answers = {}
        for number, (question, choices) in enumerate(asked.questions.items(), start=1):
            with st.container(gap="xsmall"):
                _paragraph(question)
                # The label is for screen readers. As code, it is not read as Markdown.
                label, key = f"`{question.replace('`', '')}`", f"question_{number}"
                answers[question] = (
                    st.selectbox(label, choices, index=None, key=key, label_visibility="collapsed")
                    if choices
                    else st.text_input(label, max_chars=LONGEST_ANSWER, key=key, label_visibility="collapsed")
                ) or ""
        if st.form_submit_button("Continue", type="primary"):
            test.describe(listener, languages, answers)
            st.rerun()


@st.cache_resource(show_spinner=False)
def _trial_widget() -> ComponentRenderer:
    html, js = (Path(__file__).with_name(f"listener_trial.{kind}").read_text("utf-8") for kind in ("html", "js"))
    return st.components.v2.component("listener_trial", html=html, js=js)


def _question(test: ListeningTest, listener: str, question: Question) -> None:
    def pass_on() -> None:
        sent = st.session_state["trial"].get("sent") or {}
        # The widget waits until it sees this change, which tells it that its answer arrived.
        st.session_state["replies"] = st.session_state.get("replies", 0) + 1
        try:
            if "axes" in sent:
                test.judge_axes(listener, sent["trial"], sent["axes"])
            elif "answer" in sent:
                test.answer(listener, sent["trial"], sent["answer"], sent.get("first_played"))
        except VoicerankError as error:
            st.session_state["problem"] = str(error)

    _paragraph(test.config.instructions.strip())
    shown = {"replies": st.session_state.get("replies", 0), "problem": st.session_state.pop("problem", "")}
    _trial_widget()(key="trial", data=asdict(question) | shown, on_sent_change=pass_on)


def _prompt(test: ListeningTest, listener: str, prompt: Prompt) -> None:
    _reveal(prompt.last)
    _paragraph(test.config.instructions.strip())
    with st.form("text", border=False):
        language = st.selectbox("Language", prompt.languages, width=240) if len(prompt.languages) > 1 else None
        text = st.text_area("Type a text, and two voices will speak it", max_chars=prompt.most_characters)
        # Right-to-left text lines up as it is typed.
        st.html("<style>textarea {unicode-bidi: plaintext}</style>")
        submitted = st.form_submit_button("Speak", type="primary")
    ui.caption("Your text is sent to the voices' providers and stored with your vote.")
    if submitted:
        with st.spinner("The voices are speaking"):
            test.speak(listener, text, language)
        st.rerun()


def _reveal(last: Reveal | None) -> None:
    if last:
        with st.container(border=True, gap="xsmall"):
            ui.headline(_VERDICTS.get(last.answer, "You found both bad."))
            for letter, name in zip("AB", last.names, strict=True):
                _paragraph(f"{letter} was {name}")


def _finished(finished: Finished) -> None:
    _reveal(finished.last)
    ui.headline("Thank you. You have finished.")
    _paragraph(f"We saved {counted(finished.answers, 'answer')}. You can close this page.")
    if finished.completion_code:
        _paragraph("Your completion code:")
        st.code(finished.completion_code, language=None)
    if finished.completion_url:
        st.link_button("Return to the platform", finished.completion_url, type="primary")


if __name__ == "__main__":
    main()
