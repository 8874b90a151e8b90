"""Runs a plan through the official Python client, and prints what that client saw.

The plan, read from standard input, and the report are described in test_clients.py.
"""
import json
import os
import sys

import anyio
from mcp import ClientSession, McpError, StdioServerParameters, types
from mcp.client.stdio import stdio_client

plan = json.load(sys.stdin)
report = {"tools": [], "answers": [], "progress": [], "complaints": []}


async def note_complaint(message):
    if isinstance(message, Exception):
        report["complaints"].append(repr(message))


async def list_tools(session):
    params = None
    while True:
        page = await session.list_tools(params=params)
        report["tools"] += [tool.name for tool in page.tools]
        if not page.nextCursor:
            return
        params = types.PaginatedRequestParams(cursor=page.nextCursor)


async def answer(session, call):
    try:
        result = await session.call_tool(**call)
    except McpError as error:
        return {"code": error.error.code}
    return result.model_dump(mode="json", by_alias=True, exclude_none=True)


async def watch_and_cancel(session, call):
    """This client leaves it to its user to tell the server."""
    request_id = session._request_id
    with anyio.CancelScope() as scope:
        async def note_progress(progress, total, message):
            report["progress"].append(progress)
            if len(report["progress"]) == 2:
                scope.cancel()

        await session.call_tool(**call, progress_callback=note_progress)
    await session.send_notification(types.ClientNotification(types.CancelledNotification(
        params=types.CancelledNotificationParams(requestId=request_id))))
    await session.send_ping()


async def main():
    command, *args = plan["command"]
    server = StdioServerParameters(command=command, args=args, env=dict(os.environ))
    async with stdio_client(server) as streams:
        async with ClientSession(*streams, message_handler=note_complaint) as session:
            greeting = await session.initialize()
            report.update(revision=greeting.protocolVersion, server=greeting.serverInfo.name)
            await list_tools(session)
            for call in plan["calls"]:
                report["answers"].append(await answer(session, call))
            if plan["endless"]:
                await watch_and_cancel(session, plan["endless"])
    json.dump(report, sys.stdout)


anyio.run(main)
