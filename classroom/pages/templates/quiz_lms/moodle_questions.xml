<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for forms in bank %}
{% set question = loop.index %}
<question type="category"><category><text>$course$/top/Quiz on {{ assignment }}/{{ question }} {{ forms[0].question }}</text></category></question>
{% for item in forms %}
<question type="multichoice">
  <name><text>{{ assignment }}, question {{ question }}, version {{ loop.index }}</text></name>
  <questiontext format="html"><text>{{ html(item.text) }}</text></questiontext>
  <defaultgrade>1</defaultgrade>
  <single>true</single>
  <shuffleanswers>false</shuffleanswers>
  <answernumbering>ABCD</answernumbering>
  {% for choice in item.choices %}
  <answer fraction="{{ 100 if choice.is_right else 0 }}" format="html">
    <text>{{ html(choice.text) }}</text>
    <feedback format="html"><text>{{ html(choice.feedback) }}</text></feedback>
  </answer>
  {% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
