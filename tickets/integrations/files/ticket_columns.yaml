# The fields of a ticket file, each with the other names that its column may have.
# Letter case, spacing and punctuation do not matter.

body: [description, message, text, content, ticket body, ticket description, message body,
  内容, 正文, 描述, 问题描述, 工单内容, 工单描述, 消息, 留言, 內容, 問題描述]
id: [external id, ticket id, ticket number, ticket no, ticket, case id, case number,
  conversation id,
  编号, 工单号, 工单编号, 工单id, 編號, 工單編號]
email: [email address, requester email, requester email address, customer email,
  customer email address, contact email, sender email, from email, user email, mail,
  邮箱, 电子邮箱, 电子邮件, 邮箱地址, 客户邮箱, 郵箱, 電子郵件, 電子信箱]
name: [full name, requester name, customer name, contact name, sender name, from name,
  姓名, 客户姓名, 客户名称, 客戶姓名]
subject: [title, ticket subject, 主题, 标题, 工单标题, 主旨, 標題]
type: [ticket type, 类型, 工单类型, 類型]
