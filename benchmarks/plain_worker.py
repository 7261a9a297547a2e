"""What chaos.py compares with: the same agent in a plain Celery task, with acks_late and retries.

It is written as a careful team would write it: the ticket's id is the idempotency key, any error
is retried, and unacknowledged messages come back after ten seconds, not an hour.
"""

import asyncio
import os
from typing import Any

import httpx2
import psycopg
from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner, function_tool
from celery import Celery
from openai import AsyncOpenAI

app = Celery("plain", broker=os.environ["DESKHAND_BROKER_URL"])
app.conf.update(
    task_acks_late=True,
    task_reject_on_worker_lost=True,
    worker_prefetch_multiplier=1,
    broker_connection_max_retries=None,
    broker_transport_options={"visibility_timeout": 10},
)
shop = httpx2.Client(
    base_url=os.environ["SHOP_URL"],
    headers={"Authorization": f"Bearer {os.environ['SHOP_TOKEN']}"},
    timeout=10,
)
tls = httpx2.create_ssl_context()


@app.task(name="work", autoretry_for=(Exception,), retry_backoff=True, max_retries=8)
def work(ticket: str, body: str) -> None:
    @function_tool(failure_error_function=None)
    def query_order(order_id: str) -> Any:
        return shop.get(f"/orders/{order_id}").raise_for_status().json()

    @function_tool(failure_error_function=None)
    def refund_order(order_id: str, reason: str) -> Any:
        refund = {"amount": "20.00", "currency": "USD", "reason": reason}
        key = {"Idempotency-Key": ticket}
        return (
            shop.post(f"/orders/{order_id}/refunds", json=refund, headers=key)
            .raise_for_status()
            .json()
        )

    async def run() -> str:
        async with httpx2.AsyncClient(verify=tls) as http:
            client = AsyncOpenAI(base_url=os.environ["MODEL_URL"], api_key="none", http_client=http)
            model = OpenAIChatCompletionsModel("fake", client)
            agent: Agent[None] = Agent("refunds", model=model, tools=[query_order, refund_order])
            result = await Runner.run(agent, body, run_config=RunConfig(tracing_disabled=True))
            return str(result.final_output)

    answer = asyncio.run(run())
    with psycopg.connect(os.environ["DESKHAND_DATABASE_URL"]) as database:
        database.execute("INSERT INTO answers VALUES (%s, %s)", (ticket, answer))
