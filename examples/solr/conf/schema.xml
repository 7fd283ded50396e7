<?xml version="1.0" encoding="UTF-8"?>
<!-- Refuses what VuFind's schema refuses: an unknown field, two values where one fits, and an indexed string over 32,766 bytes. -->
<schema name="vufind" version="1.6">
  <uniqueKey>id</uniqueKey>
  <fieldType name="string" class="solr.StrField"/>
  <fieldType name="long" class="solr.LongPointField" docValues="true"/>
  <fieldType name="date" class="solr.DatePointField"/>
  <fieldType name="boolean" class="solr.BoolField"/>
  <fieldType name="text" class="solr.TextField" positionIncrementGap="100">
    <analyzer>
      <tokenizer name="standard"/>
      <filter name="lowercase"/>
    </analyzer>
  </fieldType>

  <field name="_version_" type="long" indexed="false" stored="false"/>
  <field name="id" type="string" required="true"/>
  <field name="fullrecord" type="string" indexed="false"/>
  <field name="url" type="string" indexed="false" multiValued="true"/>
  <field name="allfields" type="text" stored="false" multiValued="true"/>
  <field name="record_format" type="string"/>
  <field name="title_sort" type="string"/>
  <field name="author_sort" type="string"/>
  <field name="edition" type="string"/>
  <field name="lccn" type="string"/>
  <field name="publishDateSort" type="string"/>
  <field name="title" type="text"/>
  <field name="title_auth" type="text"/>
  <field name="title_short" type="text"/>
  <field name="title_sub" type="text"/>
  <field name="title_full" type="text"/>
  <field name="title_alt" type="text" multiValued="true"/>
  <field name="title_old" type="text" multiValued="true"/>
  <field name="title_new" type="text" multiValued="true"/>
  <field name="author" type="text" multiValued="true"/>
  <field name="author2" type="text" multiValued="true"/>
  <field name="author_corporate" type="text" multiValued="true"/>
  <field name="publisher" type="text" multiValued="true"/>
  <field name="topic" type="text" multiValued="true"/>
  <field name="genre" type="text" multiValued="true"/>
  <field name="geographic" type="text" multiValued="true"/>
  <field name="era" type="text" multiValued="true"/>
  <field name="series" type="text" multiValued="true"/>
  <field name="series2" type="text" multiValued="true"/>
  <field name="contents" type="text" multiValued="true"/>
  <field name="title_fullStr" type="string" multiValued="true"/>
  <field name="author_facet" type="string" multiValued="true"/>
  <field name="publishDate" type="string" multiValued="true"/>
  <field name="physical" type="string" multiValued="true"/>
  <field name="isbn" type="string" multiValued="true"/>
  <field name="issn" type="string" multiValued="true"/>
  <field name="ctrlnum" type="string" multiValued="true"/>
  <field name="oclc_num" type="string" multiValued="true"/>
  <field name="language" type="string" multiValued="true"/>
  <field name="format" type="string" multiValued="true"/>
  <field name="topic_facet" type="string" multiValued="true"/>
  <field name="genre_facet" type="string" multiValued="true"/>
  <field name="geographic_facet" type="string" multiValued="true"/>
  <field name="era_facet" type="string" multiValued="true"/>
  <field name="callnumber-raw" type="string" multiValued="true"/>
  <field name="dewey-raw" type="string" multiValued="true"/>
  <field name="institution" type="string" multiValued="true"/>
  <field name="building" type="string" multiValued="true"/>
  <field name="collection" type="string" multiValued="true"/>
  <field name="first_indexed" type="date"/>
  <field name="last_indexed" type="date"/>

  <dynamicField name="*_str" type="string"/>
  <dynamicField name="*_str_mv" type="string" multiValued="true"/>
  <dynamicField name="*_txt" type="text"/>
  <dynamicField name="*_isn" type="text"/>
  <dynamicField name="*_txt_mv" type="text" multiValued="true"/>
  <dynamicField name="*_date" type="date"/>
  <dynamicField name="*_boolean" type="boolean"/>

  <copyField source="title_full" dest="title_fullStr"/>
  <copyField source="title_alt" dest="title_fullStr"/>
  <copyField source="author" dest="author_facet"/>
  <copyField source="author2" dest="author_facet"/>
  <copyField source="author_corporate" dest="author_facet"/>
</schema>
