<?xml version="1.0" encoding="UTF-8"?>
<!-- Refuses what Blacklight's schema refuses: an unknown field, two values where one fits, and an indexed string over 32,766 bytes. -->
<schema name="blacklight" version="1.6">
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
  <field name="format" type="string" multiValued="true"/>

  <dynamicField name="*_tsim" type="text" multiValued="true"/>
  <dynamicField name="*_timv" type="text" stored="false" multiValued="true"/>
  <dynamicField name="*_si" type="string" stored="false"/>
  <dynamicField name="*_ss" type="string" indexed="false"/>
  <dynamicField name="*_ssm" type="string" indexed="false" multiValued="true"/>
  <dynamicField name="*_ssi" type="string"/>
  <dynamicField name="*_ssim" type="string" multiValued="true"/>
</schema>
