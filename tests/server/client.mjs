// The official TypeScript client, steered over stdin: one JSON request a line, one answer a line.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [modules, sdk, how] = process.argv.slice(2);
const load = name => createRequire(`${modules}/`)(`${sdk}/client/${name}.js`);
const target = JSON.parse(how);
const transport = target.url
  ? new (load("streamableHttp").StreamableHTTPClientTransport)(new URL(target.url), {
      requestInit: { headers: target.headers },
    })
  : new (load("stdio").StdioClientTransport)({ ...target, env: process.env });
const client = new (load("index").Client)({ name: "lmstudio-mcp-test", version: "1" });
await client.connect(transport);
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(await (request.name ? client.callTool(request) : client.listTools())));
}
await client.close();
