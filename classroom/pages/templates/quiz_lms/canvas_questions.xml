<?xml version="1.0" encoding="UTF-8"?>
{% macro material(text) %}<material><mattext texttype="text/html">{{ html(text) }}</mattext></material>{% endmacro %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro chosen(number) %}<conditionvar><varequal respident="response1">{{ number }}</varequal></conditionvar>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="Quiz on {{ assignment }}">
<qtimetadata>{{ field("qmd_timelimit", minutes) }}{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for forms in bank %}
{% set question = loop.index %}
<section ident="{{ ident }}_{{ question }}" title="{{ forms[0].question }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>1</points_per_item></selection_extension></selection></selection_ordering>
{% for item in forms %}
{% set first = 100000 * question + 100 * loop.index %}
<item ident="{{ ident }}_{{ question }}_{{ loop.index }}" title="Question {{ question }}, version {{ loop.index }}">
  <itemmetadata><qtimetadata>{{ field("question_type", "multiple_choice_question") }}{{ field("points_possible", 1) }}</qtimetadata></itemmetadata>
  <presentation>
    {{ material(item.text) }}
    <response_lid ident="response1" rcardinality="Single"><render_choice>
      {% for choice in item.choices %}
      <response_label ident="{{ first + loop.index }}"><material><mattext texttype="text/plain">{{ choice.text }}</mattext></material></response_label>
      {% endfor %}
    </render_choice></response_lid>
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    {% for choice in item.choices %}
    <respcondition continue="Yes">{{ chosen(first + loop.index) }}<displayfeedback feedbacktype="Response" linkrefid="{{ first + loop.index }}_fb"/></respcondition>
    {% endfor %}
    {# Canvas takes a choice's weight from the last condition that names it. #}
    {% for choice in item.choices %}{% if choice.is_right %}
    <respcondition continue="No">{{ chosen(first + loop.index) }}<setvar action="Set" varname="SCORE">100</setvar></respcondition>
    {% endif %}{% endfor %}
  </resprocessing>
  {% for choice in item.choices %}
  <itemfeedback ident="{{ first + loop.index }}_fb"><flow_mat>{{ material(choice.feedback) }}</flow_mat></itemfeedback>
  {% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
