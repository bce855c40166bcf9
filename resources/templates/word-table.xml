{% macro cell(text, place, look, keep) -%}
<w:tc><w:tcPr><w:tcW w:w="{{ widths[place] }}" w:type="dxa"/>{% if look == "head" %}<w:shd w:val="clear" w:color="auto" w:fill="F2F4F8"/><w:vAlign w:val="bottom"/>{% endif %}</w:tcPr><w:p><w:pPr><w:pStyle w:val="TableText"/>
{%- if keep %}<w:keepNext/>{% endif %}{% if grid.heads[place].numeric %}<w:jc w:val="right"/>{% endif %}</w:pPr><w:r>
<w:rPr>{% if look == "faint" %}<w:color w:val="6B788C"/>{% elif look != "plain" %}<w:b/>{% endif %}{% if size %}<w:sz w:val="{{ size }}"/>{% endif %}</w:rPr>
<w:t xml:space="preserve">{{ text }}</w:t></w:r></w:p></w:tc>
{%- endmacro %}
<w:tbl xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:tblPr><w:tblStyle w:val="Report"/><w:tblW w:w="{{ widths | sum }}" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>
<w:tblGrid>{% for width in widths %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>
{% for head in grid.heads %}{{ cell(head.title, loop.index0, "head", true) }}{% endfor %}
</w:tr>
{% for row in grid.rows %}
{% set keep = grid.caption if loop.last else whole or loop.index < 3 %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>
{% for each in row.cells %}{{ cell(each.text, loop.index0, row.tone, keep) }}{% endfor %}
</w:tr>
{% endfor %}
</w:tbl>
