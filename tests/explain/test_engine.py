"""The sections and settings that the engine gives the panel."""

import json

from context_doctor.engine import audit
from context_doctor.output.json import encode

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def test_skills_share_their_settings_words_and_no_part_of_the_reply_holds_a_secret(project):
    project.write({"AGENTS.md": f"# Shop\n\nText.\n\n## {KEY}\n\nMore.\n"})
    for name, folder in {"one": "one", "two": KEY}.items():
        text = f"---\nname: {name}\ndescription: About {name}.\n---\n"
        project.write({f".dsh/skills/{folder}/SKILL.md": text})

    reply = encode(audit.run(audit.Params(str(project.root))))

    answer = json.loads(reply)
    [skills] = (group for group in answer["switches"] if group["kind"] == "skill")
    assert [names for names, _, _ in skills["members"]] == [["one"], ["two"]]
    assert [row["heading"] for row in answer["sections"][0]] == ["Shop", "[masked]"]
    assert KEY[:14].encode() not in reply
