import java.net.URI;
import java.util.Base64;
import javax.jms.*;
import org.apache.activemq.ActiveMQConnectionFactory;

/** Reads a queue as a JMS loader does, and prints a line of tab-separated values for each message. */
class Consumer {
  public static void main(String[] args) throws Exception {
    Connection connection = new ActiveMQConnectionFactory(args[0]).createConnection();
    connection.start();
    Session session = connection.createSession(false, Session.DUPS_OK_ACKNOWLEDGE);
    Queue queue = session.createQueue(args[1]);
    // A mark of our own tells when all has been read, with no guess at how long to wait.
    session.createProducer(queue).send(session.createMapMessage());
    MessageConsumer consumer = session.createConsumer(queue);
    StringBuilder lines = new StringBuilder();
    for (Message message; !((message = consumer.receive()) instanceof MapMessage); ) {
      lines.append(String.join("\t",
          message.getJMSCorrelationID(),
          message instanceof TextMessage ? "text:" + ((TextMessage) message).getText() : "bytes:" + bytesOf(message),
          String.valueOf(message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT),
          message.getStringProperty("Content-Type"),
          uri(message, "rmap.harvest.id"),
          uri(message, "rmap.harvest.src"),
          String.valueOf(message.getLongProperty("rmap.harvest.date")),
          uri(message, "rmap.harvest.record.id"),
          uri(message, "rmap.harvest.record.src"),
          String.valueOf(message.getLongProperty("rmap.harvest.record.date")))).append('\n');
    }
    connection.close();
    System.out.write(lines.toString().getBytes("UTF-8"));
    System.out.flush();
  }

  static String uri(Message message, String property) throws JMSException {
    return URI.create(message.getStringProperty(property)).toString();
  }

  static String bytesOf(Message message) throws JMSException {
    byte[] bytes = new byte[(int) ((BytesMessage) message).getBodyLength()];
    ((BytesMessage) message).readBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }
}
