description: The customer is unhappy with the service, the staff, the quality or repeated failures, and wants to complain.
instructions: |
  The customer is unhappy. If it is about an order, look the order up.
  Then call escalate with what went wrong, and put a short, sincere apology in its reply.
  Promise no compensation.
tools:
  - query_order
  - list_orders
max_turns: 10
timeout_seconds: ${DESKHAND_TIMEOUT_SECONDS:-300}
examples:
  - I want to make a formal complaint
  - Your customer service is terrible
  - The staff were rude and unhelpful
  - Your agent hung up on me, which is so unprofessional
  - I have contacted you three times and nobody has replied
  - I waited on hold for an hour and was ignored
  - This is the worst experience I have ever had with a company
  - I am very disappointed with the poor quality
  - The quality has gone downhill, everything feels cheap
  - This keeps happening again and again, it is unacceptable
  - Every time I shop here something goes wrong
  - I am fed up with excuses and broken promises
  - The driver threw the box and shouted at me
  - Your advertising is misleading and I feel cheated
  - Your website is awful and keeps crashing, so frustrating
  - I am angry about how I was treated and expect an apology
  - I will never buy from you again and will leave a bad review
  - This is ridiculous, management should hear about it
  - I am really unhappy with how this was handled
  - What a disgrace, absolutely horrible service
  - 我要投诉
  - 客服态度太差了
  - 联系了好几次都没人理，一直敷衍推脱
  - 质量太差，非常失望
  - 每次都出问题，实在无法接受
  - 快递员态度恶劣，还乱扔东西
  - 虚假宣传，欺骗消费者
  - 对你们的服务很不满意，必须给个说法
  - 体验太糟糕，再也不买了，差评
  - 太过分了，真让人生气，要求道歉
