  <!-- Added to the schema for VuFind, with its stemming: the real one also indexes the words unstemmed, and for spelling. -->
  <fieldType name="words" class="solr.TextField">
    <analyzer>
      <tokenizer name="standard"/>
      <filter name="lowercase"/>
    </analyzer>
  </fieldType>
  <field name="allfields_unstemmed" type="words" stored="false" multiValued="true"/>
  <field name="spelling" type="words" multiValued="true"/>
  <copyField source="allfields" dest="allfields_unstemmed"/>
  <copyField source="allfields" dest="spelling"/>
