// The images' health check. Their base has no curl.
const { MONITOR_PORT, MONITOR_HOST, PORT, HOST } = process.env;
const [host, port] = MONITOR_PORT ? [MONITOR_HOST, MONITOR_PORT] : [HOST, PORT];

// Linux takes 0.0.0.0 and :: for this machine.
const response = await fetch(`http://${host.includes(':') ? `[${host}]` : host}:${port}/health`);
console.log(await response.text());
process.exitCode = response.ok ? 0 : 1;
