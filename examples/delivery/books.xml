<?xml version="1.0" encoding="UTF-8"?>
<collection xmlns="http://www.loc.gov/MARC21/slim">
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">1001</controlfield>
    <controlfield tag="003">EXAMPLE</controlfield>
    <controlfield tag="005">20260105090000.0</controlfield>
    <controlfield tag="008">260105s1813    enk           000 1 eng d</controlfield>
    <datafield tag="100" ind1="1" ind2=" ">
      <subfield code="a">Austen, Jane,</subfield>
      <subfield code="d">1775-1817</subfield>
    </datafield>
    <datafield tag="245" ind1="1" ind2="0">
      <subfield code="a">Pride and prejudice :</subfield>
      <subfield code="b">a novel</subfield>
    </datafield>
    <datafield tag="264" ind1=" " ind2="1">
      <subfield code="a">London :</subfield>
      <subfield code="b">T. Egerton,</subfield>
      <subfield code="c">1813</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Courtship</subfield>
      <subfield code="v">Fiction</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Sisters</subfield>
      <subfield code="v">Fiction</subfield>
    </datafield>
  </record>
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">1002</controlfield>
    <controlfield tag="003">EXAMPLE</controlfield>
    <controlfield tag="005">20260105090000.0</controlfield>
    <controlfield tag="008">260105s1818    enk           000 1 eng d</controlfield>
    <datafield tag="100" ind1="1" ind2=" ">
      <subfield code="a">Shelley, Mary Wollstonecraft,</subfield>
      <subfield code="d">1797-1851</subfield>
    </datafield>
    <datafield tag="245" ind1="1" ind2="0">
      <subfield code="a">Frankenstein, or, The modern Prometheus.</subfield>
    </datafield>
    <datafield tag="264" ind1=" " ind2="1">
      <subfield code="a">London :</subfield>
      <subfield code="b">Lackington, Hughes, Harding, Mavor &amp; Jones,</subfield>
      <subfield code="c">1818</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Scientists</subfield>
      <subfield code="v">Fiction</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Monsters</subfield>
      <subfield code="v">Fiction</subfield>
    </datafield>
  </record>
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">1003</controlfield>
    <controlfield tag="003">EXAMPLE</controlfield>
    <controlfield tag="005">20260105090000.0</controlfield>
    <controlfield tag="008">260105s1870    fi            000 1 fin d</controlfield>
    <datafield tag="100" ind1="1" ind2=" ">
      <subfield code="a">Kivi, Aleksis,</subfield>
      <subfield code="d">1834-1872</subfield>
    </datafield>
    <datafield tag="245" ind1="1" ind2="0">
      <subfield code="a">Seitsemän veljestä :</subfield>
      <subfield code="b">kertomus</subfield>
    </datafield>
    <datafield tag="264" ind1=" " ind2="1">
      <subfield code="a">Helsinki :</subfield>
      <subfield code="b">Suomalaisen Kirjallisuuden Seura,</subfield>
      <subfield code="c">1870</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Brothers</subfield>
      <subfield code="v">Fiction</subfield>
    </datafield>
  </record>
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">1004</controlfield>
    <controlfield tag="003">EXAMPLE</controlfield>
    <controlfield tag="005">20260105090000.0</controlfield>
    <controlfield tag="008">260105s1862    be            000 1 fre d</controlfield>
    <datafield tag="100" ind1="1" ind2=" ">
      <subfield code="a">Hugo, Victor,</subfield>
      <subfield code="d">1802-1885</subfield>
    </datafield>
    <datafield tag="245" ind1="1" ind2="4">
      <subfield code="a">Les misérables.</subfield>
    </datafield>
    <datafield tag="264" ind1=" " ind2="1">
      <subfield code="a">Bruxelles :</subfield>
      <subfield code="b">A. Lacroix, Verboeckhoven &amp; Cie,</subfield>
      <subfield code="c">1862</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Ex-convicts</subfield>
      <subfield code="v">Fiction</subfield>
    </datafield>
  </record>
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">1005</controlfield>
    <controlfield tag="003">EXAMPLE</controlfield>
    <controlfield tag="005">20260105090000.0</controlfield>
    <controlfield tag="008">260105s1878    ru            000 1 rus d</controlfield>
    <datafield tag="100" ind1="1" ind2=" ">
      <subfield code="a">Толстой, Лев,</subfield>
      <subfield code="d">1828-1910</subfield>
    </datafield>
    <datafield tag="245" ind1="1" ind2="0">
      <subfield code="a">Анна Каренина :</subfield>
      <subfield code="b">роман</subfield>
    </datafield>
    <datafield tag="264" ind1=" " ind2="1">
      <subfield code="a">Москва :</subfield>
      <subfield code="b">Типография Т. Рис,</subfield>
      <subfield code="c">1878</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Married women</subfield>
      <subfield code="v">Fiction</subfield>
    </datafield>
  </record>
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">1006</controlfield>
    <controlfield tag="003">EXAMPLE</controlfield>
    <controlfield tag="005">20260105090000.0</controlfield>
    <controlfield tag="008">260105s1914    ja            000 1 jpn d</controlfield>
    <datafield tag="100" ind1="1" ind2=" ">
      <subfield code="a">夏目, 漱石,</subfield>
      <subfield code="d">1867-1916</subfield>
    </datafield>
    <datafield tag="245" ind1="1" ind2="0">
      <subfield code="a">こゝろ</subfield>
    </datafield>
    <datafield tag="264" ind1=" " ind2="1">
      <subfield code="a">東京 :</subfield>
      <subfield code="b">岩波書店,</subfield>
      <subfield code="c">1914</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Friendship</subfield>
      <subfield code="v">Fiction</subfield>
    </datafield>
  </record>
  <record>
    <leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">1007</controlfield>
    <controlfield tag="003">EXAMPLE</controlfield>
    <controlfield tag="005">20260105090000.0</controlfield>
    <controlfield tag="008">260105s1859    enk           000 0 eng d</controlfield>
    <datafield tag="024" ind1="7" ind2=" ">
      <subfield code="a">10.5555/example.1007</subfield>
      <subfield code="2">doi</subfield>
    </datafield>
    <datafield tag="100" ind1="1" ind2=" ">
      <subfield code="a">Darwin, Charles,</subfield>
      <subfield code="d">1809-1882</subfield>
    </datafield>
    <datafield tag="245" ind1="1" ind2="0">
      <subfield code="a">On the origin of species by means of natural selection.</subfield>
    </datafield>
    <datafield tag="264" ind1=" " ind2="1">
      <subfield code="a">London :</subfield>
      <subfield code="b">John Murray,</subfield>
      <subfield code="c">1859</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Natural selection</subfield>
    </datafield>
    <datafield tag="650" ind1=" " ind2="0">
      <subfield code="a">Evolution (Biology)</subfield>
    </datafield>
  </record>
</collection>
