#!/usr/bin/env node
import { launch } from '@accession/service';
import { main } from './main.ts';

await launch(main);
