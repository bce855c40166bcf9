{% macro style(id, name, size, before, after, colour="1E293B", bold=false, level=none, box=none) %}
<w:style w:type="paragraph" w:styleId="{{ id }}"{% if id == "Normal" %} w:default="1"{% endif %}>
  <w:name w:val="{{ name }}"/>
  {% if id != "Normal" %}<w:basedOn w:val="Normal"/>{% endif %}
  <w:qFormat/>
  <w:pPr>
    {% if level is not none %}<w:keepNext/>{% endif %}
    {% if level is not none or box %}<w:keepLines/>{% endif %}
    {% if box %}
    <w:pBdr>
      <w:top w:val="single" w:sz="4" w:space="4" w:color="{{ box[1] }}"/>
      <w:left w:val="single" w:sz="24" w:space="7" w:color="{{ box[0] }}"/>
      <w:bottom w:val="single" w:sz="4" w:space="4" w:color="{{ box[1] }}"/>
    </w:pBdr>
    <w:shd w:val="clear" w:color="auto" w:fill="{{ box[1] }}"/>
    {% elif level == 0 %}
    <w:pBdr><w:bottom w:val="single" w:sz="4" w:space="3" w:color="E0E5ED"/></w:pBdr>
    {% endif %}
    <w:spacing w:before="{{ before * 20 }}" w:after="{{ after * 20 }}" w:line="{{ 264 if size > 18 else 240 }}" w:lineRule="auto"/>
    {% if box %}<w:ind w:left="200"/>{% endif %}
    {% if level is not none %}<w:outlineLvl w:val="{{ level }}"/>{% endif %}
  </w:pPr>
  <w:rPr>
    <w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/>
    {% if bold %}<w:b/>{% endif %}
    <w:color w:val="{{ colour }}"/><w:sz w:val="{{ size }}"/>
  </w:rPr>
</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{# Sizes are in half points, and spaces in points. #}
{{ style("Normal", "Normal", 20, 0, 6) }}
{{ style("Title", "Title", 40, 0, 4, bold=true) }}
{{ style("Subtitle", "Subtitle", 19, 0, 6, "5D6B80") }}
{{ style("Heading1", "heading 1", 28, 20, 8, "2563EB", true, 0) }}
{{ style("Heading2", "heading 2", 20, 12, 4, bold=true, level=1) }}
{{ style("Lead", "Lead", 22, 6, 10, bold=true, box=("2563EB", "EEF3FF")) }}
{{ style("Caution", "Caution", 20, 6, 8, box=("D98A00", "FFF6E0")) }}
{{ style("Caption", "caption", 17, 4, 6, "5D6B80") }}
{{ style("Footer", "footer", 16, 0, 0, "5D6B80") }}
{{ style("TableText", "Table Text", table_type, 2, 2) }}
<w:style w:type="table" w:styleId="Report">
  <w:name w:val="Report"/>
  <w:tblPr>
    <w:tblBorders>
      <w:bottom w:val="single" w:sz="4" w:space="0" w:color="E0E5ED"/>
      <w:insideH w:val="single" w:sz="4" w:space="0" w:color="E0E5ED"/>
    </w:tblBorders>
    <w:tblCellMar><w:left w:w="90" w:type="dxa"/><w:right w:w="90" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
</w:style>
<w:style w:type="table" w:styleId="Figures">
  <w:name w:val="Figures"/>
  <w:tblPr>
    <w:tblCellMar><w:left w:w="0" w:type="dxa"/><w:right w:w="150" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
</w:style>
</w:styles>
