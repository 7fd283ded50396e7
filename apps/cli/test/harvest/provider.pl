# Catmandu's OAI-PMH provider on the port given, over the records in the JSON file given, which it reads for each request.
use strict;
use warnings;

my ($port, $file) = @ARGV;

package Catmandu::Store::FromFile {
    use Catmandu::Hits;
    use JSON::PP qw(decode_json);
    use Path::Tiny qw(path);

    sub new { bless {}, shift }
    sub bag { shift }
    sub id_key { '_id' }

    sub search {
        my (undef, %asked) = @_;
        my ($from) = $asked{cql_query} =~ /datestamp >= "([^"]+)"/;
        my @found = grep { $_->{datestamp} ge ($from // '') } @{ decode_json(path($file)->slurp_raw) };
        my ($start, $limit) = ($asked{start} // 0, $asked{limit});
        my @page = grep { defined } @found[$start .. $start + $limit - 1];
        Catmandu::Hits->new(start => $start, limit => $limit, total => scalar @found, hits => \@page);
    }
}
$INC{'Catmandu/Store/FromFile.pm'} = __FILE__;

use Catmandu;
use Dancer ':syntax';
use Dancer::Plugin::Catmandu::OAI;

Catmandu->config->{store} = { records => { package => 'FromFile' } };
set server => '127.0.0.1', port => $port, charset => 'UTF-8', logger => 'console', log => 'error', startup_info => 0;
oai_provider '/oai',
    store => 'records',
    limit => 10,
    deleted => sub { !$_[0]{marcxml} },
    datestamp_field => 'datestamp',
    repositoryName => 'Test',
    adminEmail => 'test@example.org',
    earliestDatestamp => '2020-01-01T00:00:00Z',
    deletedRecord => 'persistent',
    repositoryIdentifier => 'example.org',
    delimiter => ':',
    sampleIdentifier => 'oai:example.org:1',
    metadata_formats => [{
        metadataPrefix => 'marc21',
        schema => 'http://www.loc.gov/standards/marcxml/schema/MARC21slim.xsd',
        metadataNamespace => 'http://www.loc.gov/MARC21/slim',
        template => \'[% marcxml %]',
    }];
Dancer::dance();
