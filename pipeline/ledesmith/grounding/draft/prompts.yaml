# Jinja templates. docs/language-models.md lists the variables.
system: ""
write: |
  {% for example in examples %}
  An example of the form, on another subject:
  {{ example }}

  {% endfor %}
  Notes{{ " on " ~ title if title }}:
  {% for group in groups %}
  {% if group.topic %}
  ({{ group.topic }})
  {% endif %}
  {% for line in group.lines %}
  [{{ line.number }}] {{ line.text }}
  {% endfor %}
  {% endfor %}

  {% set length = (words // 16) ~ " short sentences" if words >= 32 else "one sentence of at most " ~ words ~ " words" %}
  {% if title %}
  Summarise the notes as the opening paragraph of an encyclopedia article on {{ title }}, in {{ length }}. First say what it is. Keep the names, dates and words of the notes, and add nothing to them.
  {% else %}
  Summarise the notes in {{ length }}. First give the main point. Keep the names, dates and words of the notes, and add nothing to them.
  {% endif %}
group: |
  Notes{{ " on " ~ title if title }}:
  {{ evidence }}

  {% if is_first and title %}
  Say what {{ title }} is, in one short sentence. Use only the words of the notes.
  {% else %}
  Shorten the notes to one sentence for an encyclopedia. Use only the words of the notes.
  {% endif %}
